package registry_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/registrytest"
)

func running(script string) func(*testing.T, string) {
	return func(t *testing.T, location string) { require.NoError(t, registrytest.Exec(location, script)) }
}

func TestLivePostgres(t *testing.T) {
	runSuite(t, kind{
		location:      registrytest.Database,
		corrupt:       running(`UPDATE trino_catalog_registry SET properties = '{"k": ["` + planted + `"]}' WHERE catalog_name = 'bad'`),
		corruptLedger: running(`UPDATE sqlpath_ledgers SET ledger = '[]'`),
		makeNewer:     running("INSERT INTO sqlpath_migrations VALUES (3)"),
		fillDisk:      failLargeRows,
		dump:          dumpDatabase,
		load:          loadDump,
	})
}

func loadDump(t *testing.T, location string, format int) {
	script, err := os.ReadFile(fmt.Sprintf("testdata/format%d/postgres.sql", format))
	require.NoError(t, err)
	running(string(script))(t, location)
}

// failLargeRows fails at the commit, when all of a write's statements have run.
func failLargeRows(t *testing.T, location string) func() {
	running(`
		CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE CONSTRAINT TRIGGER fill AFTER INSERT OR UPDATE ON trino_catalog_registry INITIALLY DEFERRED
		FOR EACH ROW WHEN (length(NEW.properties::text) > 4 << 20) EXECUTE FUNCTION fill()`)(t, location)
	return func() { running("DROP FUNCTION fill CASCADE")(t, location) }
}

func dumpDatabase(t *testing.T, location string) string {
	return textOf(t, location, "SELECT schema_to_xml('public', true, false, '')::text")
}

func database(t *testing.T) subject {
	at := registrytest.Database(t)
	return subject{T: t, store: open(t, at), at: at}
}

func TestLiveRowsAreInThePluginsLayout(t *testing.T) {
	s := database(t)
	s.add("tpch_test", values{"tpch.splits-per-node": "4", "sqlpath.timeout": "1s"})
	row := func() string {
		return textOf(t, s.at, `
			SELECT concat_ws('|', c.name, catalog_name, connector_name, properties, left(catalog_version, 8), enabled, sync_status, sync_error, updated_by)
			FROM trino_catalog_registry JOIN trino_clusters c ON c.id = cluster_id`)
	}
	assert.Equal(t, `default|tpch_test|tpch|{"tpch.splits-per-node": "4"}|2f8450cf|t|pending|baleia`, row())

	running("UPDATE trino_catalog_registry SET sync_status = 'error', sync_error = 'no such connector', updated_by = 'trino'")(t, s.at)
	assert.Equal(t, "no such connector", s.read().Entries["tpch_test"].Fault)
	require.NoError(t, registry.Drop(t.Context(), s.store, "tpch_test"))
	assert.Equal(t, "default|tpch_test|tpch|{}|f|error|no such connector|baleia", row())
}

func TestLiveEngineRoleIsRestricted(t *testing.T) {
	s := database(t)
	s.add("a", nil)
	asEngine := func(sql string) error { return registrytest.Exec(s.at, "SET ROLE baleia_trino; "+sql) }
	insert := func(name string) string {
		return "INSERT INTO trino_catalog_registry (cluster_id, catalog_name, connector_name, properties, updated_by) SELECT id, '" +
			name + "', 'tpch', '{}', 'trino' FROM trino_clusters ON CONFLICT (cluster_id, catalog_name) DO UPDATE SET enabled = true"
	}
	for _, sql := range []string{"SELECT * FROM trino_catalog_registry", insert("b"), "UPDATE trino_catalog_registry SET enabled = false"} {
		assert.NoError(t, asEngine(sql), sql)
	}
	for _, sql := range []string{
		"DELETE FROM trino_catalog_registry", "TRUNCATE trino_catalog_registry CASCADE", "UPDATE trino_clusters SET name = 'x'",
		"SELECT * FROM sqlpath_notes", "UPDATE sqlpath_ledgers SET ledger = '{}'", "INSERT INTO sqlpath_migrations VALUES (3)",
	} {
		assert.ErrorContains(t, asEngine(sql), "permission denied", sql)
	}
	assert.ErrorContains(t, asEngine(insert("system")), "catalog_name_is_not_reserved")
	assert.ErrorContains(t, asEngine(insert("../x")), "catalog_name_is_valid")
}

func TestLiveOwnerNeedsNoPrivileges(t *testing.T) {
	owner := connectortest.Unique()
	server := registrytest.Server(t, "POSTGRES").String()
	running("CREATE ROLE "+owner)(t, server)
	t.Cleanup(func() { running("DROP ROLE "+owner)(t, server) })
	s := database(t)
	running("GRANT CREATE ON SCHEMA public TO "+owner)(t, s.at)
	s.store = open(t, s.at+"?role="+owner)
	s.add("a", nil)
	assert.Equal(t, owner, textOf(t, s.at, "SELECT tableowner::text FROM pg_tables WHERE tablename = 'sqlpath_notes'"))
}

func TestLiveBaleiasDatabaseOpens(t *testing.T) {
	s := database(t)
	loadDump(t, s.at, 1)
	running("DROP TABLE sqlpath_migrations, sqlpath_notes, sqlpath_ledgers")(t, s.at)
	assert.Equal(t, []string{"lake", "shop"}, s.names())
	s.add("more", values{"sqlpath.timeout": "1s"})
	assert.Equal(t, []string{"lake", "more", "shop"}, s.names())
}

func TestLiveClustersAreApart(t *testing.T) {
	s := database(t)
	staging := s
	staging.store = open(t, s.at+"?cluster=it's")
	s.add("a", nil)
	staging.add("b", nil)
	assert.Equal(t, []string{"a"}, s.names())
	assert.Equal(t, []string{"b"}, staging.names())
}

func TestLiveWritesStopWhenTheApplyLockIsLost(t *testing.T) {
	s := database(t)
	location, proxy := registrytest.Proxied(t, s.at)
	err := open(t, location).Exclusively(t.Context(), func(held registry.Store) error {
		proxy.Cut()
		proxy.Mend()
		return subject{T: t, store: held}.tryAdd("a", nil)
	})
	assert.Error(t, err)
	assert.Empty(t, s.names())
}

func TestLocationsKeepTheirPasswords(t *testing.T) {
	for _, location := range []string{
		"postgres://u:" + planted + "/@h:x/db", "mysql://u:" + planted + "@h/db", "host=h password=" + planted, "",
	} {
		_, err := registry.Open(location)
		require.Error(t, err, location)
		assert.NotContains(t, err.Error(), planted)
	}
	assert.Equal(t, "postgres://h:1/db", open(t, "postgresql://u:"+planted+"@h:1/db?password="+planted).String())
}

// textOf returns the one value of a query in PostgreSQL.
func textOf(t *testing.T, location, query string) (text string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), location)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	require.NoError(t, conn.QueryRow(t.Context(), query).Scan(&text))
	return text
}
