// Package connectortest holds the checks and the stand-ins that the tests of several connectors share.
package connectortest

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/pem"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
)

// Awkward is a name that breaks any request in which it does not travel as data.
const Awkward = "a b/c'd\"e`f%41\\ü表"

// Server returns the value of SQLPATH_TEST_name, and skips the test without it.
func Server(t *testing.T, name string) string {
	t.Helper()
	address := os.Getenv("SQLPATH_TEST_" + name)
	if address == "" {
		t.Skipf("SQLPATH_TEST_%s is not set; scripts/test-servers runs this test", name)
	}
	return address
}

// Unique returns a name that no other test has used on a server.
func Unique() string { return "t_" + strings.ToLower(rand.Text()[:10]) }

// Closing returns a function that fails the test on an error, and closes the value after the test.
func Closing[C io.Closer](c C, err error) func(*testing.T) C {
	return func(t *testing.T) C {
		t.Helper()
		require.NoError(t, err)
		t.Cleanup(func() { _ = c.Close() })
		return c
	}
}

// Listen serves each connection to a new loopback address, until the test ends.
func Listen(t *testing.T, serve func(net.Conn)) (address string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() {
				hangUp := func() { _ = conn.Close() }
				defer hangUp()
				defer context.AfterFunc(t.Context(), hangUp)()
				serve(conn)
			})
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		serving.Wait()
	})
	return listener.Addr().String()
}

// Authority returns the settings of a TLS server at 127.0.0.1, and the file of the private CA that vouches for it.
func Authority(t *testing.T) (server *tls.Config, caFile string) {
	t.Helper()
	source := httptest.NewTLSServer(nil)
	defer source.Close()
	caFile = File(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: source.Certificate().Raw}))
	return &tls.Config{Certificates: source.TLS.Certificates}, caFile
}

// Columns makes columns from texts such as "id int", which may end with " NOT NULL" and then " DEFAULT".
func Columns(texts ...string) []catalog.Column {
	columns := make([]catalog.Column, len(texts))
	for i, text := range texts {
		text, columns[i].HasDefault = strings.CutSuffix(text, " DEFAULT")
		text, columns[i].NotNull = strings.CutSuffix(text, " NOT NULL")
		name, typ, _ := strings.Cut(text, " ")
		columns[i].Name, columns[i].Type = name, catalog.ScalarType(typ)
	}
	return columns
}

// Describe is the reverse of [Columns].
func Describe(columns []catalog.Column) (texts []string) {
	for _, column := range columns {
		text := column.Name + " " + column.Type.String()
		if column.NotNull {
			text += " NOT NULL"
		}
		if column.HasDefault {
			text += " DEFAULT"
		}
		texts = append(texts, text)
	}
	return texts
}
