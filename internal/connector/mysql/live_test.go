package mysql_test

import (
	"database/sql"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/catalogtest"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/path"
)

// database is a new one on the real server.
type database struct {
	host, name, url string
	exec            func(sql string)
}

func newDatabase(t *testing.T, setup string) database { return newDatabaseOn(t, "MARIADB", setup) }

func newDatabaseOn(t *testing.T, server, setup string) database {
	address, err := url.Parse(ct.Server(t, server))
	require.NoError(t, err)
	admin := ct.Closing(sql.Open("mysql", address.User.String()+"@tcp("+address.Host+")/?multiStatements=true"))(t)
	admin.SetMaxOpenConns(1)
	d := database{host: address.Host, name: ct.Unique(), exec: func(sql string) {
		_, err := admin.Exec(sql)
		require.NoError(t, err, sql)
	}}
	d.url = "jdbc:mysql://" + d.host + "/" + d.name + "?user=" + address.User.Username()
	d.exec("CREATE DATABASE " + d.name + "; USE " + d.name + "; " + setup)
	t.Cleanup(func() { d.exec("DROP DATABASE " + d.name) })
	return d
}

func TestLiveContract(t *testing.T) {
	awkward := path.Name{ct.Awkward + "?"}
	d := newDatabase(t, `
		CREATE TABLE orders (id int NOT NULL, note text, n int AUTO_INCREMENT PRIMARY KEY, state char(1) NOT NULL DEFAULT '',
			twice int AS (id * 2), hidden int INVISIBLE);
		CREATE VIEW Orders AS SELECT note FROM orders;
		CREATE TABLE gone (x int); CREATE VIEW broken AS SELECT x FROM gone; DROP TABLE gone;
		CREATE FUNCTION tax(net decimal(7,2)) RETURNS double COMMENT 'due' RETURN 1;
		CREATE TABLE noted (x int COMMENT 'the x') COMMENT 'the table';
		CREATE PROCEDURE tidy(days int) DO 1;
		CREATE TABLE `+awkward.Quoted()+` (`+awkward.Quoted()+` int)`)
	c := open(t, props.Properties{"url": d.url})
	catalogtest.Run(t, c,
		&catalog.Object{Kind: catalog.Table, Name: path.Name{d.name, "orders"}, Columns: ct.Columns(
			"id int NOT NULL", "note string", "n int NOT NULL DEFAULT", "state string NOT NULL DEFAULT", "twice int DEFAULT")},
		&catalog.Object{Kind: catalog.View, Name: path.Name{d.name, "Orders"}, Columns: ct.Columns("note string")},
		&catalog.Object{Kind: catalog.View, Name: path.Name{d.name, "broken"}},
		&catalog.Object{Kind: catalog.Function, Name: path.Name{d.name, "tax"}, Comment: "due", Signature: &catalog.Signature{
			Params: ct.Columns("net decimal(7,2)"), Returns: &catalog.Type{Name: "double"},
		}},
		&catalog.Object{Kind: catalog.Procedure, Name: path.Name{d.name, "tidy"}, Signature: &catalog.Signature{Params: ct.Columns("days int")}},
		&catalog.Object{Kind: catalog.Table, Name: path.Name{"orders"}},
		&catalog.Object{Kind: catalog.Table, Name: path.Name{"noted"}, Comment: "the table", Columns: []catalog.Column{{Name: "x", Comment: "the x"}}},
		&catalog.Object{Kind: catalog.Table, Name: path.Name{d.name, awkward[0]}, Columns: []catalog.Column{{Name: awkward[0]}}},
	)
	for _, impossible := range []string{"orders ", "örders", "🚀", "a\x00b", "\xff", strings.Repeat("x", 300)} {
		for _, name := range []path.Name{{d.name, impossible}, {impossible, "orders"}} {
			_, err := c.Load(t.Context(), catalog.Relations, name)
			assert.ErrorIs(t, err, catalog.ErrNotFound, "%q", name)
		}
	}
	offline := ct.Offline(t, ct.Conf(ct.JDBCClass, "url", d.url))
	assert.Empty(t, ct.Condition(t, offline, "SELECT note FROM c."+d.name+".Orders"))
}

// The types are those that Spark 4.3.0 described for this table.
func TestLiveTypes(t *testing.T) {
	var declared, want []string
	for typ, spark := range map[string]string{
		"boolean": "boolean", "tinyint": "tinyint", "tinyint unsigned": "smallint", "smallint": "smallint", "smallint unsigned": "int",
		"mediumint unsigned": "int", "int": "int", "int unsigned": "bigint", "bigint": "bigint", "bigint unsigned": "decimal(20,0)",
		"float": "float", "float unsigned": "double", "double": "double", "decimal(10,2)": "decimal(10,2)", "decimal(60,10)": "decimal(38,0)",
		"char(3)": "string", "longtext": "string", "json": "string", "enum('a')": "string", "set('a')": "string",
		"blob": "binary", "varbinary(3)": "binary", "bit(1)": "boolean", "bit(8)": "binary", "point": "binary",
		"date": "date", "year": "date", "datetime": "timestamp", "time": "timestamp",
	} {
		declared, want = append(declared, "`"+typ+"` "+typ), append(want, typ+" "+spark)
	}
	d := newDatabase(t, "CREATE TABLE t ("+strings.Join(declared, ", ")+")")
	table, err := open(t, props.Properties{"url": d.url}).Load(t.Context(), catalog.Relations, path.Name{"t"})
	require.NoError(t, err)
	assert.Equal(t, want, ct.Describe(table.Columns))
}

func TestLiveRefusals(t *testing.T) {
	d := newDatabase(t, "CREATE TABLE allowed (id int); CREATE TABLE forbidden (id int)")
	d.exec("CREATE USER " + d.name + " IDENTIFIED BY 'right-secret'; GRANT SELECT ON allowed TO " + d.name)
	t.Cleanup(func() { d.exec("DROP USER " + d.name) })
	load := func(url, password, table string) error {
		_, err := open(t, props.Properties{"url": url, "user": d.name, "password": password}).Load(t.Context(), catalog.Relations, path.Name{table})
		assert.NotErrorIs(t, err, catalog.ErrNotFound)
		return err
	}
	assert.NoError(t, load(d.url, "right-secret", "allowed"))
	assert.ErrorContains(t, load(d.url, "right-secret", "forbidden"), "command denied")
	assert.ErrorContains(t, load(d.url, "wrong-secret", "allowed"), "Access denied")
	_, err := open(t, props.Properties{"url": strings.Replace(d.url, d.name, "absent", 1)}).Load(t.Context(), catalog.Relations, path.Name{"t"})
	assert.ErrorContains(t, err, "Unknown database 'absent'")
}

func TestLiveOutages(t *testing.T) {
	d := newDatabase(t, "CREATE TABLE t (id int, note text)")
	ct.Outages(t, d.host, path.Name{d.name, "t"}, func(t *testing.T, address string, p props.Properties) catalog.Catalog {
		p["url"] = strings.Replace(d.url, d.host, address, 1)
		return open(t, p)
	})
}

func TestLiveSchemaChanges(t *testing.T) {
	d := newDatabase(t, "CREATE TABLE t (id int)")
	ct.SchemaChanges(t, ct.Conf(ct.JDBCClass, "url", d.url), "c."+d.name+".t", func(present bool) {
		d.exec(map[bool]string{true: "ALTER TABLE t ADD extra int", false: "ALTER TABLE t DROP extra"}[present])
	})
}
