// Package registrytest gives tests their own registries, and a network to cut.
package registrytest

import (
	"context"
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/connector/connectortest"
)

// Server is [connectortest.Server] for a URL.
func Server(t *testing.T, name string) *url.URL {
	t.Helper()
	address, err := url.Parse(connectortest.Server(t, name))
	require.NoError(t, err)
	return address
}

// Database returns the location of an empty registry in PostgreSQL, or skips the test.
func Database(t *testing.T) string {
	t.Helper()
	address := Server(t, "POSTGRES")
	server, name := address.String(), connectortest.Unique()
	require.NoError(t, Exec(server, "CREATE DATABASE "+name))
	t.Cleanup(func() { require.NoError(t, Exec(server, "DROP DATABASE "+name+" WITH (FORCE)")) })
	address.Path = "/" + name
	return address.String()
}

// Exec runs a script in PostgreSQL.
func Exec(location, script string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, location)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, script)
	return err
}

// Proxied returns another location of a registry in PostgreSQL, behind a proxy that can be cut.
func Proxied(t *testing.T, location string) (string, *connectortest.Proxy) {
	t.Helper()
	address, err := url.Parse(location)
	require.NoError(t, err)
	proxy := connectortest.NewProxy(t, address.Host)
	address.Host = proxy.Address
	return address.String(), proxy
}
