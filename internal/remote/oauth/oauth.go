// Package oauth signs requests with a token from OAuth2's client credentials grant.
package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/semaphore"

	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/web"
)

// statusTokenExpired is Iceberg's own status.
const statusTokenExpired = 419

// Grant holds a token, and renews it when it is old or refused. The nil Grant signs nothing.
// It asks through [web.Client], so that the secret gets the same guards as any other call.
type Grant struct {
	server *web.Client
	form   url.Values

	turn    *semaphore.Weighted // a lock whose wait can be canceled
	token   string
	renewAt time.Time
}

// New returns a grant that posts the non-empty fields to tokenURL. It does no I/O.
// The credentials in p are for catalogServer, and so are its headers unless that also grants the tokens.
func New(catalogServer *web.Client, tokenURL string, fields map[string]string, p props.Properties) (*Grant, error) {
	own := props.Properties{props.TimeoutKey: p[props.TimeoutKey], props.MaxReplyKey: p[props.MaxReplyKey], props.CAFileKey: p[props.CAFileKey]}
	server, err := web.New(tokenURL, own)
	if err != nil {
		return nil, fmt.Errorf("the OAuth2 server: %w", err)
	}
	if server.SameServer(catalogServer) {
		maps.Copy(server.Header, web.ExtraHeaders(p))
	}
	form := url.Values{"grant_type": {"client_credentials"}}
	for name, value := range fields {
		if value != "" {
			form.Set(name, value)
		}
	}
	return &Grant{server: server, form: form, turn: semaphore.NewWeighted(1)}, nil
}

// Get is [web.Client.Get] with the token. If that is refused, it tries once more with a new one.
func (g *Grant) Get(ctx context.Context, c *web.Client, path string, query url.Values, reply any) error {
	if g == nil {
		return c.Get(ctx, path, query, reply)
	}
	for refused := ""; ; {
		token, err := g.current(ctx, refused)
		if err != nil {
			return fmt.Errorf("getting an OAuth2 token: %w", err)
		}
		err = c.Do(ctx, web.Request{Path: path, Query: query, Header: http.Header{"Authorization": {"Bearer " + token}}}, reply)
		if status := web.Status(err, nil); refused != "" || status != http.StatusUnauthorized && status != statusTokenExpired {
			return err
		}
		refused = token
	}
}

func (g *Grant) current(ctx context.Context, refused string) (string, error) {
	if err := g.turn.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer g.turn.Release(1)
	if g.token != refused && time.Now().Before(g.renewAt) {
		return g.token, nil
	}
	var reply struct {
		Token   string  `json:"access_token"`
		Seconds float64 `json:"expires_in"`
	}
	if err := g.server.Do(ctx, web.Request{
		Method: http.MethodPost, Body: []byte(g.form.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
	}, &reply); err != nil {
		// Not wrapped: this server's 404 must never read as the catalog's.
		return "", cmp.Or(ctx.Err(), errors.New(err.Error()))
	}
	if reply.Token == "" {
		return "", errors.New("the reply has no access_token")
	}
	lifetime := cmp.Or(time.Duration(reply.Seconds)*time.Second, time.Hour)
	g.token, g.renewAt = reply.Token, time.Now().Add(lifetime/10*9)
	return g.token, nil
}

// Close closes the idle connections.
func (g *Grant) Close() error {
	if g == nil {
		return nil
	}
	return g.server.Close()
}
