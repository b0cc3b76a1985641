package trino_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/catalogtest"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/trinoclient"
	"sqlpath.example/sqlpath.git/path"
)

// memory is a new catalog on the real server, with a table s.t. In its SQL, $ stands for its name.
type memory struct {
	host, name, url string
	exec            func(sql string)
}

func newCatalog(t *testing.T, setup ...string) memory {
	address := ct.Server(t, "TRINO")
	admin := ct.Closing(trinoclient.New(address, nil))(t)
	m := memory{host: strings.TrimPrefix(address, "http://"), name: ct.Unique()}
	m.url = "jdbc:trino://" + m.host + "/" + m.name
	m.exec = func(sql string) {
		require.NoError(t, admin.Exec(context.Background(), strings.ReplaceAll(sql, "$", m.name)), sql)
	}
	m.exec("CREATE CATALOG $ USING memory")
	t.Cleanup(func() { m.exec("DROP CATALOG $") })
	for _, sql := range append([]string{"CREATE SCHEMA $.s", "CREATE TABLE $.s.t (id integer)"}, setup...) {
		m.exec(sql)
	}
	return m
}

func TestLiveContract(t *testing.T) {
	awkward := trinoclient.Identifier(ct.Awkward)
	m := newCatalog(t,
		`CREATE TABLE $.s.orders (id bigint NOT NULL, r row(x int, "B c" array(map(varchar, timestamp(3) with time zone))), n decimal(5,2))`,
		"CREATE VIEW $.s.recent AS SELECT id FROM $.s.orders",
		"CREATE FUNCTION $.s.tax(net double) RETURNS double RETURN net",
		"CREATE SCHEMA $."+awkward, "CREATE TABLE $."+awkward+"."+awkward+" ("+awkward+" int)")
	catalogtest.Run(t, open(t, props.Properties{"url": m.url}),
		&catalog.Object{Kind: catalog.Table, Name: orders, Columns: ct.Columns(
			"id bigint NOT NULL", "r struct<x:int,B c:array<map<string,timestamp>>>", "n decimal(5,2)")},
		&catalog.Object{Kind: catalog.View, Name: path.Name{"s", "recent"}, Columns: ct.Columns("id bigint")},
		&catalog.Object{Kind: catalog.Function, Name: path.Name{"s", "tax"}},
		&catalog.Object{Kind: catalog.Table, Name: path.Name{ct.Awkward, ct.Awkward}, Columns: []catalog.Column{{Name: ct.Awkward}}},
	)
}

func TestLiveURLCompletesNames(t *testing.T) {
	m := newCatalog(t)
	for url, name := range map[string]path.Name{
		"jdbc:trino://" + m.host: {m.name, "s", "t"}, m.url: {"s", "t"}, m.url + "/S": {"t"},
	} {
		c := open(t, props.Properties{"url": url})
		_, err := c.Load(t.Context(), catalog.Relations, name)
		assert.NoError(t, err, url)
		listed, err := c.List(t.Context(), catalog.Relations, name.Parent())
		assert.NoError(t, err, url)
		assert.Equal(t, []catalog.Entry{{Name: "t", Kind: catalog.Table}}, listed, url)
		_, err = c.Load(t.Context(), catalog.Relations, path.Name{m.name, "s", "t"})
		assert.NoError(t, err, url)
		_, err = c.Load(t.Context(), catalog.Relations, path.Name{"absent", "s", "t"})
		assert.ErrorIs(t, err, catalog.ErrNotFound, url)
	}
	misnamed := open(t, props.Properties{"url": m.url + "_absent"})
	for _, class := range []catalog.Class{catalog.Relations, catalog.Functions} {
		_, err := misnamed.Load(t.Context(), class, path.Name{"s", "t"})
		assert.ErrorContains(t, err, "CATALOG_NOT_FOUND")
	}
}

func TestLiveOutages(t *testing.T) {
	m := newCatalog(t)
	ct.Outages(t, m.host, path.Name{"s", "t"}, func(t *testing.T, address string, p props.Properties) catalog.Catalog {
		p["url"] = strings.Replace(m.url, m.host, address, 1)
		return open(t, p)
	})
}

// The memory connector cannot drop a column, so the table is made anew.
func TestLiveSchemaChanges(t *testing.T) {
	m := newCatalog(t)
	ct.SchemaChanges(t, ct.Conf(ct.JDBCClass, "url", m.url), "c.s.t", func(present bool) {
		if present {
			m.exec("ALTER TABLE $.s.t ADD COLUMN extra integer")
			return
		}
		m.exec("DROP TABLE $.s.t")
		m.exec("CREATE TABLE $.s.t (id integer)")
	})
}
