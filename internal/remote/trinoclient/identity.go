package trinoclient

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/remote/web"
)

// Environment returns node.environment, which several clusters may share.
func (c *Client) Environment(ctx context.Context) (string, error) {
	var info struct{ Environment string }
	err := c.web.Get(ctx, "/v1/info", nil, &info)
	return info.Environment, err
}

// Address returns the coordinator's host and port, as the client was given them.
func (c *Client) Address() string { return c.host }

// Coordinator is what a coordinator tells of itself. What it will not tell is empty.
type Coordinator struct {
	// Node is its node.id, and the address that it has within the cluster.
	Node string
	// Process ends the id of each of its queries, and is drawn at random when it starts.
	Process string
}

// Coordinator asks who answers at the client's address.
func (c *Client) Coordinator(ctx context.Context) (Coordinator, error) {
	answer, err := c.run(ctx, "SELECT node_id, http_uri FROM system.runtime.nodes WHERE coordinator ORDER BY 1", false)
	_, refused := errors.AsType[*Error](err)
	if err != nil && !refused {
		return Coordinator{}, err
	}
	found := Coordinator{Node: strings.Join(slices.Concat(answer.rows...), " ")}
	if parts := strings.Split(answer.id, "_"); len(parts) == 4 { // date, time, counter and process
		found.Process = parts[3]
	}
	return found, nil
}

// CatalogVersion returns the version of a catalog's configuration, or "" if
// Trino will not tell. No SQL shows it, but the details of a query name the
// version of each catalog that it reads; so this reads a table that has no data.
func (c *Client) CatalogVersion(ctx context.Context, catalog string) (string, error) {
	answer, failure := c.run(ctx, "SELECT * FROM "+Identifier(catalog)+".information_schema.enabled_roles", false)
	refusal, refused := errors.AsType[*Error](failure)
	mayHaveDetails := refused && answer.id != "" && refusal.Name != "CATALOG_NOT_FOUND"
	if failure != nil && !mayHaveDetails {
		return "", failure
	}
	ctx, cancel := context.WithTimeout(ctx, c.web.Timeout)
	defer cancel()
	var details struct {
		Inputs []struct{ CatalogName, CatalogVersion string }
	}
	err := c.web.Get(ctx, "/v1/query/"+web.Escape(answer.id), nil, &details)
	if err != nil && !isWithheld(err) {
		return "", err
	}
	for _, input := range details.Inputs { // A query that failed after planning has them too.
		if input.CatalogName == catalog {
			return input.CatalogVersion, nil
		}
	}
	return "", failure
}

// isWithheld reports whether Trino will not give a query's details, as when it forbids that or has forgotten them.
func isWithheld(err error) bool {
	status := web.Status(err, nil)
	return status/100 == 4 && status != http.StatusTooManyRequests
}
