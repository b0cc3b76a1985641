package cli_test

import (
	"database/sql"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/registry/registrytest"
)

// resolveThrough adds the entry "c", runs SQL, and returns the JSON.
func resolveThrough(t *testing.T, script, connector string, properties ...string) string {
	s := &site{T: t, registry: t.TempDir()}
	s.run(0, append([]string{"add", "c", "--connector", connector}, properties...)...)
	output, _ := exec.Command("sqlpath", "run", "--registry", s.registry, "--format", "json", "-e", script).CombinedOutput()
	return string(output)
}

// assertSeesOrders checks a catalog that has the table SCHEMA.orders, with the one column total.
func assertSeesOrders(t *testing.T, schema, connector string, properties ...string) {
	output := resolveThrough(t, "SELECT * FROM c."+schema+".orders; SELECT * FROM c."+schema+".missing", connector, properties...)
	assert.Contains(t, output, `"columns":["total"]`)
	assert.Contains(t, output, "TABLE_OR_VIEW_NOT_FOUND")
}

func TestLiveEntryOpensPostgres(t *testing.T) {
	location, secrets := registrytest.Database(t), t.TempDir()
	require.NoError(t, registrytest.Exec(location, "CREATE TABLE orders (total int)"))
	address, err := url.Parse(location)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(secrets, "user"), []byte(address.User.Username()+"\n"), 0o600))
	t.Setenv("SQLPATH_SECRETS_DIR", secrets)
	t.Setenv("DATABASE_HOST", address.Host)
	assertSeesOrders(t, "public", "postgresql",
		"connection-url=jdbc:postgresql://${ENV:DATABASE_HOST}"+address.Path, "connection-user=@baleia-secret[file:user]")
}

func TestLiveEntryOpensMySQL(t *testing.T) {
	address, schema := registrytest.Server(t, "MARIADB"), connectortest.Unique()
	db, err := sql.Open("mysql", address.User.String()+"@tcp("+address.Host+")/?multiStatements=true")
	require.NoError(t, err)
	_, err = db.Exec("CREATE DATABASE " + schema + "; CREATE TABLE " + schema + ".orders (total int)")
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := db.Exec("DROP DATABASE " + schema)
		assert.NoError(t, err)
		assert.NoError(t, db.Close())
	})
	t.Setenv("DATABASE_USER", address.User.Username())
	assertSeesOrders(t, schema, "mysql", "connection-url=jdbc:mysql://"+address.Host, "connection-user=@baleia-secret[env:DATABASE_USER]")
}

func TestLiveEntryOpensIceberg(t *testing.T) {
	address, schema := registrytest.Server(t, "ICEBERG").String(), connectortest.Unique()
	for _, call := range [][2]string{
		{"", `{"namespace": ["` + schema + `"]}`},
		{"/" + schema + "/tables", `{"name": "orders", "schema": {"type": "struct", "fields": [{"id": 1, "name": "total", "type": "int", "required": false}]}}`},
	} {
		reply, err := http.Post(address+"/v1/namespaces"+call[0], "application/json", strings.NewReader(call[1]))
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())
		require.Equal(t, http.StatusOK, reply.StatusCode)
	}
	assertSeesOrders(t, schema, "iceberg", "iceberg.catalog.type=rest", "iceberg.rest-catalog.uri="+address)
}

func TestLiveEntryOpensHive(t *testing.T) {
	metastore := "hive.metastore.uri=" + registrytest.Server(t, "HIVE").String()
	for _, connector := range []string{"hive", "iceberg"} {
		output := resolveThrough(t, "SHOW SCHEMAS IN c; SELECT * FROM c.default."+connectortest.Unique(), connector, metastore)
		assert.Contains(t, output, `["default"]`)
		assert.Contains(t, output, "TABLE_OR_VIEW_NOT_FOUND")
	}
}

func TestRegistryStandsBetweenConfigurationAndDiscovery(t *testing.T) {
	gravitino := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"catalogs": [{"name": "a"}, {"name": "b"}, {"name": "c"}]}`))
	}))
	defer gravitino.Close()
	s := &site{T: t, registry: t.TempDir()}
	s.run(0, "add", "a", "--connector", "tpch")
	s.run(0, "add", "b", "--connector", "tpch")
	list := s.run(0, "list", "--conf", "spark.sql.catalog.a=memory", "--conf", "spark.sql.gravitino.icebergREST.uri="+gravitino.URL)
	assert.Regexp(t, `(?s)\na +memory +conf\b.*\nb +tpch +registry\b.*\nc +iceberg +discovery\b`, list)
}

func TestLiveStatementsReachTrino(t *testing.T) {
	s := newSite(t, registrytest.Database(t))
	a, b := s.catalog("a"), s.catalog("b")
	for _, step := range []struct {
		sql  string
		want []string
	}{
		{"CREATE CATALOG " + a + " USING tpch WITH ('tpch.splits-per-node' = '${ENV:SQLPATH_TEST_SPLITS}')", []string{a}},
		{"ALTER CATALOG " + a + " RENAME " + b, []string{b}},
		{"DROP CATALOG " + b, nil},
	} {
		output, err := exec.Command("sqlpath", "run", "--registry", s.registry, "-e", step.sql).CombinedOutput()
		require.NoError(t, err, "%s", output)
		s.apply(0)
		assert.Equal(t, step.want, s.catalogsInTrino())
	}
}
