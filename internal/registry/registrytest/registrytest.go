// Package registrytest gives tests their own registries, and a network to cut.
package registrytest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/connector/connectortest"
)

// Server returns the URL in an environment variable, or skips the test.
func Server(t *testing.T, variable string) *url.URL {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("%s is not set; scripts/test-servers sets it", variable)
	}
	address, err := url.Parse(os.Getenv(variable))
	require.NoError(t, err)
	return address
}

// Name returns a name for a catalog or a database that no other test has.
func Name() string { return "reg_" + strings.ToLower(rand.Text()[:10]) }

// Folder returns the location of an empty registry in a folder.
func Folder(t *testing.T) string { return t.TempDir() }

// Database returns the location of an empty registry in PostgreSQL, or skips the test.
func Database(t *testing.T) string {
	t.Helper()
	address := Server(t, "SQLPATH_TEST_POSTGRES")
	server, name := address.String(), Name()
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
