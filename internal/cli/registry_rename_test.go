package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry/registrytest"
)

// requestLog is a server that has nothing, and remembers what it was asked for.
type requestLog struct {
	mu       sync.Mutex
	requests strings.Builder
}

func (l *requestLog) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests.WriteString(r.URL.String() + "\n")
	http.NotFound(w, r)
}

func (l *requestLog) take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.requests.Reset()
	return l.requests.String()
}

func TestRenameKeepsTheSource(t *testing.T) { renameKeepsTheSource(t, (*testing.T).TempDir) }

func TestLiveRenameKeepsTheSource(t *testing.T) { renameKeepsTheSource(t, registrytest.Database) }

func renameKeepsTheSource(t *testing.T, newRegistry func(*testing.T) string) {
	var log requestLog
	server := httptest.NewServer(&log)
	defer server.Close()
	for _, c := range []struct{ catalogType, properties, source string }{
		{"service", "", "first"},
		{"unity", "", "first"},
		{"io.unitycatalog.spark.UCSingleCatalog", "", "first"},
		{"service", ", 'catalog' = 'remote'", "remote"},
		{"unity", ", 'warehouse' = 'remote'", "remote"},
		{"unity", ", 'iceberg.rest-catalog.warehouse' = 'remote'", "remote"},
	} {
		t.Run(c.catalogType+c.properties, func(t *testing.T) {
			assertSource := func(args ...string) {
				t.Helper()
				output, _ := exec.Command("sqlpath", append([]string{"run"}, args...)...).CombinedOutput()
				requests := log.take()
				assert.Contains(t, requests, c.source, "%s", output)
				assert.NotRegexp(t, "second|third", requests)
			}
			create := "CREATE CATALOG first PROPERTIES ('type' = '" + c.catalogType + "', 'uri' = '" + server.URL + "'" + c.properties + ");"
			assertSource("-e", create+"ALTER CATALOG first RENAME second; ALTER CATALOG second RENAME third;"+
				"ALTER CATALOG third SET PROPERTIES ('timeout' = '9s'); TABLE third.s.t")

			bySQL := newRegistry(t)
			assertSource("--registry", bySQL, "-e", create+"ALTER CATALOG first RENAME second; TABLE second.s.t")
			assertSource("--registry", bySQL, "-e", "TABLE second.s.t")

			byCommand := &site{T: t, registry: newRegistry(t)}
			require.NoError(t, exec.Command("sqlpath", "run", "--registry", byCommand.registry, "-e", create).Run())
			byCommand.run(0, "rename", "first", "second")
			byCommand.run(0, "rename", "second", "third")
			assertSource("--registry", byCommand.registry, "-e", "TABLE third.s.t")
		})
	}
}

func TestLiveMistypedDatabaseIsAnError(t *testing.T) {
	s := &site{T: t, registry: registrytest.Database(t)}
	s.run(2, "list")
	assert.Contains(t, s.output.String(), "the database has no registry tables")
	s.run(0, "add", "a", "--connector", "tpch")
	s.run(0, "list")
	s.registry += "?cluster=typo"
	s.run(2, "list")
	assert.Contains(t, s.output.String(), `it has no cluster "typo"`)
}
