package icebergrest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/oauth"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/web"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/path"
)

// unitSeparator joins the levels of a namespace. Every server takes it,
// whichever it announces, and unlike a dot it is in no name.
const unitSeparator = "\x1f"

// server is a catalog's server, as its own configuration describes it.
type server struct {
	client           *web.Client
	grant            *oauth.Grant
	root             string // the path up to the namespaces
	pageSize         string
	views, functions bool
}

func newGrant(catalogServer *web.Client, p props.Properties) (*oauth.Grant, error) {
	if p["credential"] == "" {
		return nil, nil
	}
	id, password, hasID := strings.Cut(p["credential"], ":")
	if !hasID {
		id, password = "", id
	}
	tokenURL := cmp.Or(p["oauth2-server-uri"], "v1/oauth/tokens")
	if !strings.Contains(tokenURL, "://") {
		tokenURL = strings.TrimRight(p["uri"], "/") + "/" + strings.TrimLeft(tokenURL, "/")
	}
	return oauth.New(catalogServer, tokenURL, map[string]string{
		"client_id": id, "client_secret": password, "scope": cmp.Or(p["scope"], "catalog"),
		"audience": p["audience"], "resource": p["resource"],
	}, p)
}

// connect asks for the server's configuration, unless it has that already.
func (c *Catalog) connect(ctx context.Context) (*server, error) {
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.turn.Release(1)
	var err error
	if c.server == nil {
		c.server, err = c.configure(ctx)
	}
	return c.server, err
}

func (c *Catalog) configure(ctx context.Context) (*server, error) {
	var config struct {
		Defaults, Overrides props.Properties
		Endpoints           []string
	}
	query := url.Values{}
	if warehouse := c.properties["warehouse"]; warehouse != "" {
		query.Set("warehouse", warehouse)
	}
	if err := c.grant.Get(ctx, c.bootstrap, "/v1/config", query, &config); err != nil {
		return nil, err
	}
	merged := props.Properties{}
	for _, layer := range []props.Properties{config.Defaults, c.properties, config.Overrides} {
		maps.Copy(merged, layer)
	}
	// The limits and the trust are the user's to set, not the server's.
	for _, key := range []string{props.TimeoutKey, props.MaxReplyKey, props.CAFileKey} {
		merged[key] = c.properties[key]
	}
	client, err := web.New(merged["uri"], merged)
	if err != nil {
		return nil, err
	}
	if web.IsHTTPS(c.properties["uri"]) && !web.IsHTTPS(merged["uri"]) {
		return nil, fmt.Errorf("the server moves the catalog to %s, which is not https", secret.MaskURLs(merged["uri"]))
	}
	if !c.bootstrap.SameServer(client) && (c.grant != nil || len(secret.Without(c.properties)) < len(c.properties)) {
		return nil, fmt.Errorf("the server moves the catalog to %s, where credentials do not follow: if you trust it, set uri to that",
			secret.MaskURLs(merged["uri"]))
	}
	offers := func(route string) bool {
		return slices.Contains(config.Endpoints, "GET /v1/{prefix}/namespaces/{namespace}/"+route)
	}
	return &server{
		client: client, grant: c.grant, pageSize: merged["rest-page-size"],
		root:      strings.TrimRight("/v1/"+strings.Trim(merged["prefix"], "/"), "/") + "/namespaces",
		views:     offers("views/{view}") || len(config.Endpoints) == 0 && merged.Bool("view-endpoints-supported"),
		functions: offers("functions/{function}"),
	}, nil
}

func (s *server) namespacePath(namespace path.Name) string {
	return s.root + "/" + web.Escape(strings.Join(namespace, unitSeparator))
}

// get turns the protocol's own "no such object", and nothing else, into a miss.
func (s *server) get(ctx context.Context, route string, query url.Values, reply any) error {
	err := s.grant.Get(ctx, s.client, route, query, reply)
	var body struct{ Error struct{ Type string } }
	if web.Status(err, &body) == http.StatusNotFound {
		switch body.Error.Type {
		case "NoSuchNamespaceException", "NoSuchTableException", "NoSuchIcebergTableException",
			"NoSuchViewException", "NoSuchFunctionException":
			return catalog.ErrNotFound
		}
	}
	return err
}

type page[T any] struct {
	Namespaces, Identifiers []T
	Next                    string `json:"next-page-token"`
}

func list[T any](ctx context.Context, s *server, route string, query url.Values) ([]T, error) {
	if s.pageSize != "" {
		query.Set("pageSize", s.pageSize)
	}
	return web.Pages(ctx, func(ctx context.Context, token string) ([]T, string, error) {
		var reply page[T]
		query.Set("pageToken", token)
		err := s.get(ctx, route, query, &reply)
		return append(reply.Namespaces, reply.Identifiers...), reply.Next, err
	})
}

// Discover lists the catalogs that a Gravitino server offers. Each name is a valid warehouse.
func Discover(ctx context.Context, p props.Properties) ([]string, error) {
	p, err := withChosenSignIn(p)
	if err != nil {
		return nil, err
	}
	client, err := web.New(p["uri"], p)
	if err := cmp.Or(err, checkSecurity(p)); err != nil {
		return nil, err
	}
	defer func() { _ = client.Close() }()
	var reply struct{ Catalogs []struct{ Name string } }
	err = client.Get(ctx, "/gravitino/v1/management/catalogs", nil, &reply)
	switch {
	case web.Status(err, nil) == http.StatusNotFound:
		return nil, fmt.Errorf("the server has no route that lists its catalogs (Gravitino 1.3 has none), so configure each by hand: %w", err)
	case err != nil:
		return nil, err
	case reply.Catalogs == nil:
		return nil, errors.New("the reply has no list of catalogs")
	}
	names := make([]string, len(reply.Catalogs))
	for i, entry := range reply.Catalogs {
		names[i] = entry.Name
	}
	return names, nil
}
