package trinoclient

import (
	"context"
	"errors"
	"net/http"

	"sqlpath.example/sqlpath.git/internal/web"
)

// Environment returns node.environment, which names the cluster.
func (c *Client) Environment(ctx context.Context) (string, error) {
	var info struct{ Environment string }
	err := c.web.Get(ctx, "/v1/info", nil, &info)
	return info.Environment, err
}

// CatalogVersion returns the version of a catalog's configuration, or "" if
// Trino will not tell. No SQL shows it, but the details of a query name the
// version of each catalog that it reads; so this reads a table that has no data.
func (c *Client) CatalogVersion(ctx context.Context, catalog string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var first struct {
		page
		ID string
	}
	sql := "SELECT * FROM " + Identifier(catalog) + ".information_schema.enabled_roles"
	request := web.Request{Method: http.MethodPost, Path: "/v1/statement", Body: []byte(sql), Header: http.Header{"Content-Type": {"text/plain; charset=utf-8"}}}
	if err := c.web.Do(ctx, request, &first); err != nil {
		return "", err
	}
	if first.Error != nil {
		return "", first.Error
	}
	_, failure := c.follow(ctx, &web.Request{Method: http.MethodGet, Path: first.NextURI})
	if _, refused := errors.AsType[*Error](failure); failure != nil && !refused {
		return "", failure
	}
	var details struct {
		Inputs []struct{ CatalogName, CatalogVersion string }
	}
	err := c.web.Get(ctx, "/v1/query/"+web.Escape(first.ID), nil, &details)
	if status, ok := errors.AsType[*web.StatusError](err); err != nil && (!ok || status.Code/100 != 4 || status.Code == http.StatusTooManyRequests) {
		return "", err
	}
	for _, input := range details.Inputs { // A query that failed after planning has them too.
		if input.CatalogName == catalog {
			return input.CatalogVersion, nil
		}
	}
	return "", failure
}
