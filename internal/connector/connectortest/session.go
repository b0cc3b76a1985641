package connectortest

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/catalog/snapshot"
	"sqlpath.example/sqlpath.git/resolve"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Conf returns the Spark settings of the catalog "c": its class, then keys and values in turn.
func Conf(class string, keysAndValues ...string) map[string]string {
	conf := map[string]string{"spark.sql.catalog.c": class}
	for i := 0; i < len(keysAndValues); i += 2 {
		conf["spark.sql.catalog.c."+keysAndValues[i]] = keysAndValues[i+1]
	}
	return conf
}

// JDBCClass is Spark's plugin for SQL servers.
const JDBCClass = "org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog"

// Session returns a session over the catalogs that the Spark settings describe.
func Session(t *testing.T, conf map[string]string) *resolve.Session {
	t.Helper()
	return sessionOf(t, connect.WithConf(conf))
}

// Offline is [Session] over a snapshot of those catalogs.
func Offline(t *testing.T, conf map[string]string) *resolve.Session {
	t.Helper()
	var catalogs []snapshot.Catalog
	for _, entry := range Closing(connect.Open(t.Context(), connect.WithConf(conf)))(t).Entries() {
		catalogs = append(catalogs, snapshot.Catalog{Name: entry.Name, Type: entry.Type, Catalog: entry.Catalog})
	}
	var text bytes.Buffer
	require.NoError(t, snapshot.Write(t.Context(), &text, catalogs, snapshot.Options{}))
	read, err := snapshot.Parse("snapshot", text.Bytes())
	require.NoError(t, err)
	return sessionOf(t, connect.WithSnapshot(read))
}

func sessionOf(t *testing.T, source connect.Option) *resolve.Session {
	t.Helper()
	catalogs := Closing(connect.Open(t.Context(), source))(t)
	for _, entry := range catalogs.Entries() {
		require.NoError(t, entry.Problem)
	}
	session, err := catalogs.NewSession()
	require.NoError(t, err)
	return session
}

// Condition returns that of a statement's first error, or "" if it has none.
func Condition(t *testing.T, session *resolve.Session, sql string) string {
	t.Helper()
	result, err := session.Resolve(t.Context(), sql)
	if len(result.Errors) == 0 {
		require.NoError(t, err, sql)
		return ""
	}
	return result.Errors[0].Condition
}

// SchemaChanges checks that a session's next write, through SQL or through
// CheckRow, sees a change on the server. The table has the column id, and
// setExtra adds or drops the nullable column extra.
func SchemaChanges(t *testing.T, conf map[string]string, table string, setExtra func(present bool)) {
	writes := map[string]func(*resolve.Session) (accepted bool){
		"SQL": func(session *resolve.Session) bool {
			condition := Condition(t, session, "INSERT INTO "+table+" (id, extra) VALUES (1, 2)")
			require.Contains(t, []string{"", sqlerr.UnresolvedColumn}, condition)
			return condition == ""
		},
		"CheckRow": func(session *resolve.Session) bool {
			check, err := session.CheckRow(t.Context(), table, []string{"id", "extra"})
			require.NoError(t, err)
			require.True(t, check.OK() || assert.Equal(t, []string{"extra"}, check.Unmapped))
			return check.OK()
		},
	}
	for way, accepts := range writes {
		session := Session(t, conf)
		assert.False(t, accepts(session), "%s, before the column is added", way)
		setExtra(true)
		assert.True(t, accepts(session), "%s, after the column is added", way)
		setExtra(false)
		assert.False(t, accepts(session), "%s, after the column is dropped", way)
	}
}
