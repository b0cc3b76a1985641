package service

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/naming"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/web"
	"sqlpath.example/sqlpath.git/internal/remote/wire"
	"sqlpath.example/sqlpath.git/path"
)

// Client is one catalog of a connector service.
type Client struct {
	*web.Client
	name   string
	traits catalog.Traits
}

// Open returns the service's catalog of that name, or of the property catalog. It connects on first use.
// Traits are needed before that, so they come from the properties.
func Open(name string, p props.Properties) (*Client, error) {
	uri, uriErr := p.Required("uri")
	depth, depthErr := p.Int("depth", 0, 0)
	traits, caseErr := wire.Traits{Views: true, Functions: true, TableFunctions: true, Procedures: true, Depth: depth, Case: p["case"]}.Traits()
	if err := cmp.Or(uriErr, depthErr, caseErr, web.RefuseUnhandled(p), web.RefuseUnusedCA(p, uri)); err != nil {
		return nil, err
	}
	client, err := web.New(uri, p)
	return &Client{client, cmp.Or(p[remoteNameKey], name), traits}, err
}

// Traits implements [catalog.Catalog].
func (c *Client) Traits() catalog.Traits { return c.traits }

// Load implements [catalog.Catalog].
func (c *Client) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	var reply wire.Object
	if err := c.ask(ctx, objectRoute, class, url.Values{"name": name}, &reply); err != nil {
		return nil, err
	}
	return reply.Object()
}

// List implements [catalog.Catalog].
func (c *Client) List(ctx context.Context, class catalog.Class, namespace path.Name) ([]catalog.Entry, error) {
	return web.Pages(ctx, func(ctx context.Context, token string) ([]catalog.Entry, string, error) {
		query := url.Values{"namespace": namespace}
		if token != "" {
			query.Set("page_token", token)
		}
		var reply entriesReply
		if err := c.ask(ctx, entriesRoute, class, query, &reply); err != nil {
			return nil, "", err
		}
		if reply.Entries == nil {
			return nil, "", errors.New("the reply has no list of entries")
		}
		entries := make([]catalog.Entry, len(reply.Entries))
		for i, e := range reply.Entries {
			entries[i] = catalog.Entry{Name: e.Name, Kind: e.Kind}
		}
		return entries, reply.Next, nil
	})
}

// Naming implements [naming.Source].
func (c *Client) Naming(ctx context.Context) (naming.Rules, error) {
	var reply entriesReply
	err := c.ask(ctx, entriesRoute, catalog.Namespaces, url.Values{}, &reply)
	if errors.Is(err, catalog.ErrUnknown) || errors.Is(err, catalog.ErrNotFound) {
		return naming.Rules{}, nil
	}
	return reply.Naming, err
}

func (c *Client) ask(ctx context.Context, route string, class catalog.Class, query url.Values, reply any) error {
	query.Set("catalog", c.name)
	query.Set("class", wire.Classes[class])
	err := c.Get(ctx, route, query, reply)
	var body errorReply
	switch status := web.Status(err, &body); {
	case status == http.StatusNotFound && body.Error.Code == codeNotFound:
		return catalog.ErrNotFound
	case status == http.StatusUnprocessableEntity && body.Error.Code == codeUnknown:
		return catalog.ErrUnknown
	}
	return err
}
