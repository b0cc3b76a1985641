package resolve_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// fakeManager opens catalogs that hold one table in db, named by the property "table".
type fakeManager struct {
	opened  int
	saved   []string
	failure error
}

func (m *fakeManager) Open(_ context.Context, d catalog.Definition) (catalog.Catalog, error) {
	if d.Properties["table"] == "" {
		return nil, errors.New("table is not set")
	}
	m.opened++
	return catalog.NewMemory(catalog.Traits{}, &catalog.Object{Kind: catalog.Table, Name: path.Name{"db", d.Properties["table"]}}), nil
}

func (m *fakeManager) Save(_ context.Context, before, after *catalog.Definition) error {
	describe := func(d *catalog.Definition) string {
		if d == nil {
			return "nothing"
		}
		return fmt.Sprint(d.Name, ":", d.Type, d.Comment, d.Properties)
	}
	m.saved = append(m.saved, describe(before)+" to "+describe(after))
	return m.failure
}

type managedSession struct {
	*resolve.Session
	t *testing.T
}

func managed(t *testing.T, options ...resolve.Option) managedSession {
	session, err := resolve.NewSession(options...)
	require.NoError(t, err)
	return managedSession{session, t}
}

func (s managedSession) run(statements ...string) (last *resolve.Result) {
	s.t.Helper()
	for _, sql := range statements {
		var err error
		last, err = s.Exec(s.t.Context(), sql)
		require.NoError(s.t, err, sql)
	}
	return last
}

func (s managedSession) fails(condition, sql string) {
	s.t.Helper()
	_, err := s.Exec(s.t.Context(), sql)
	assert.ErrorContains(s.t, err, condition, sql)
}

const createFake = "CREATE CATALOG c PROPERTIES ('type' = 'Fake', 'table' = 'a')"

func TestCatalogStatements(t *testing.T) {
	m := &fakeManager{}
	s := managed(t, resolve.WithCatalogManager(m))
	s.run(createFake, "CREATE CATALOG IF NOT EXISTS c USING other", "TABLE c.db.a", "CREATE TABLE c.db.mine (id INT)",
		"ALTER CATALOG c SET PROPERTIES ('table' = 'b', 'password' = '${ENV:PW}')", "USE c.db", "TABLE b",
		"ALTER CATALOG c RENAME d", "TABLE b", "TABLE d.db.mine", `ALTER CATALOG d MODIFY COMMENT "it's"`, "REFRESH CATALOG d")
	assert.Equal(t, path.Name{"d", "db"}, s.CurrentSchema())
	assert.Equal(t, "CREATE CATALOG `d` COMMENT 'it\\'s' PROPERTIES ('type' = 'fake', 'password' = '*XXX', 'table' = 'b')",
		*s.run("SHOW CREATE CATALOG d").Rows[0][1])
	s.fails("TABLE_OR_VIEW_NOT_FOUND", "TABLE a")

	s.run("DROP CATALOG d", "DROP CATALOG IF EXISTS d")
	assert.Equal(t, path.Name{"spark_catalog", "default"}, s.CurrentSchema())
	const altered = "map[password:${ENV:PW} table:b]"
	assert.Equal(t, []string{
		"nothing to c:fakemap[table:a]", "c:fakemap[table:a] to c:fake" + altered, "c:fake" + altered + " to d:fake" + altered,
		"d:fake" + altered + " to d:fakeit's" + altered, "d:fakeit's" + altered + " to nothing",
	}, m.saved)
}

func TestRefusedCatalogStatementsSaveNothing(t *testing.T) {
	m := &fakeManager{}
	s := managed(t, resolve.WithCatalogManager(m), resolve.WithConf("spark.sql.catalog.m", "memory"))
	s.run(createFake)
	for sql, condition := range map[string]string{
		createFake:                                        "SQLPATH_CATALOG_ALREADY_EXISTS",
		"ALTER CATALOG c RENAME m":                        "SQLPATH_CATALOG_ALREADY_EXISTS",
		"DROP CATALOG IF EXISTS Spark_Catalog":            "SQLPATH_INTERNAL_CATALOG",
		"ALTER CATALOG spark_catalog RENAME x":            "SQLPATH_INTERNAL_CATALOG",
		"ALTER CATALOG c RENAME system":                   "SQLPATH_INTERNAL_CATALOG",
		"DROP CATALOG x":                                  "CATALOG_NOT_FOUND",
		"REFRESH CATALOG x":                               "CATALOG_NOT_FOUND",
		"CREATE CATALOG x PROPERTIES ('table' = 'a')":     "no 'type'",
		"CREATE CATALOG x USING fake":                     "table is not set",
		"CREATE CATALOG `a.b` USING memory":               "holds a dot",
		"ALTER CATALOG c SET PROPERTIES ('type' = 'new')": "type cannot change",
		"ALTER CATALOG c SET PROPERTIES ('table' = '')":   "table is not set",
		"BEGIN IF false THEN DROP CATALOG c; END IF; END": "in a script",
	} {
		s.fails(condition, sql)
	}
	_, err := s.Resolve(t.Context(), "DROP CATALOG c")
	require.NoError(t, err)
	assert.Len(t, m.saved, 1)

	m.failure = errors.New("disk full")
	_, err = s.Exec(t.Context(), "DROP CATALOG c")
	var failure *resolve.CatalogError
	require.ErrorAs(t, err, &failure)
	s.run("TABLE c.db.a")
}

func TestSetOpensACatalog(t *testing.T) {
	s := managed(t, resolve.WithCatalogManager(&fakeManager{}), resolve.WithCatalog("given", catalog.NewMemory(catalog.Traits{})))
	assert.Equal(t, resolve.Unchecked, s.run("SET spark.sql.catalog.c=fake", "TABLE c.db.a").Bindings[0].Status)
	assert.Equal(t, resolve.Bound, s.run("SET spark.sql.catalog.c.table=a", "TABLE c.db.a").Bindings[0].Status)
	s.run("SET spark.sql.catalog.given=fake", "SET spark.sql.catalog.given.table=a")
	s.fails("TABLE_OR_VIEW_NOT_FOUND", "TABLE given.db.a")
}

func TestCatalogStatementsNeedTheOption(t *testing.T) {
	s := managed(t, resolve.WithConf("spark.sql.catalog.m", "memory"))
	for _, sql := range []string{createFake, "DROP CATALOG m", "ALTER CATALOG m RENAME n"} {
		s.fails("SQLPATH_CATALOG_STATEMENT_DISABLED", sql)
	}
	s.run("REFRESH CATALOG m", "SHOW CREATE CATALOG m")

	workspace := managed(t, resolve.WithDialect(resolve.Databricks))
	workspace.run("CREATE CATALOG Main", "USE CATALOG main", "CREATE VIEW v AS SELECT 1 AS n", "TABLE main.default.v", "DROP CATALOG main CASCADE")
	workspace.fails("SQLPATH_CATALOG_STATEMENT_DISABLED", createFake)
}

func TestReviewOnlyDeclaresCatalogs(t *testing.T) {
	m := &fakeManager{}
	s := managed(t, resolve.WithCatalogManager(m), resolve.WithMode(resolve.Review))
	result := s.run(createFake, createFake, "ALTER CATALOG c SET PROPERTIES ('table' = 'b')", "DROP CATALOG elsewhere",
		"SET spark.sql.catalog.d=fake", "SET spark.sql.catalog.d.table=a", "TABLE c.db.anything")
	assert.Equal(t, resolve.Unchecked, result.Bindings[0].Status)
	assert.Equal(t, &fakeManager{}, m)
}

func TestSecretVariablesReachOnlySecretProperties(t *testing.T) {
	m := &fakeManager{}
	s := managed(t, resolve.WithCatalogManager(m), resolve.WithConf("my.password", "PLANTED"))
	shown := s.run("CREATE CATALOG c USING fake WITH ('table' = '${my.password}', 'token' = '${my.password}', 'url' = 'http://u:${my.password}@h')",
		"SHOW CREATE CATALOG c")
	assert.NotContains(t, *shown.Rows[0][1], "PLANTED")
	assert.Equal(t, []string{"nothing to c:fakemap[table:${my.password} token:PLANTED url:http://u:PLANTED@h]"}, m.saved)
}
