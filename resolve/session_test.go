package resolve_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/answers"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

func faultOf(t *testing.T, s *resolve.Session, sql string) *resolve.Error {
	t.Helper()
	_, err := s.Exec(t.Context(), sql)
	var fault *resolve.Error
	require.ErrorAs(t, err, &fault, sql)
	return fault
}

func TestFailedStatementCommitsNothing(t *testing.T) {
	s := newSession(t)
	before := s.Path()
	assert.Contains(t, faultOf(t, s, "BEGIN CREATE SCHEMA half; EXECUTE IMMEDIATE 'SET PATH = spark_catalog.half'; SELECT nope; END").Condition, "UNRESOLVED_COLUMN")
	assert.Equal(t, before, s.Path())
	assert.Equal(t, "SCHEMA_NOT_FOUND", faultOf(t, s, "USE half").Condition)

	_, err := s.Resolve(t.Context(), "CREATE SCHEMA half")
	require.NoError(t, err)
	assert.Equal(t, "SCHEMA_NOT_FOUND", faultOf(t, s, "USE half").Condition)
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, option := range map[string]resolve.Option{
		"character 17":       resolve.WithConf("spark.sql.defaultPath", "system.builtin, sales"),
		"use DEFAULT_PATH":   resolve.WithConf("spark.sql.defaultPath", "PATH"),
		"TYPE_MISMATCH":      resolve.WithConf("spark.sql.path.enabled", "maybe"),
		"unknown dialect":    resolve.WithDialect("oracle"),
		"unknown mode":       resolve.WithMode(7),
		"name and a catalog": resolve.WithCatalog("lake", nil),
		"negative":           resolve.WithLimits(resolve.Limits{Nesting: -1}),
		"a named object":     resolve.WithDefinitions(resolve.Definition{Catalog: "lake"}),
	} {
		_, err := resolve.NewSession(option)
		assert.ErrorContains(t, err, want)
	}
}

func TestLimitsCanBeChanged(t *testing.T) {
	for name, c := range map[string]struct {
		limits resolve.Limits
		sql    string
	}{
		"bytes":   {resolve.Limits{StatementBytes: 60}, "SELECT '" + strings.Repeat("x", 60) + "'"},
		"nesting": {resolve.Limits{Nesting: 5}, "SELECT ((((((((1))))))))"},
		"depth":   {resolve.Limits{ViewDepth: 1}, "SELECT * FROM above"},
		"columns": {resolve.Limits{Columns: 3}, "SELECT *, * FROM below, below"},
	} {
		s := newSession(t)
		mustExec(t, s, "CREATE VIEW below AS SELECT 1 AS x", "CREATE VIEW above AS SELECT x FROM below", c.sql)
		limited, err := s.With(resolve.WithLimits(c.limits))
		require.NoError(t, err)
		assert.Equal(t, "SQLPATH_LIMIT_EXCEEDED", faultOf(t, limited, c.sql).Condition, name)
	}
}

func TestSpansPointIntoTheTextAsWritten(t *testing.T) {
	s := newSession(t, resolve.WithConf("db", "spark_catalog.default"), resolve.WithConf("none", ""))
	mustExec(t, s, "CREATE TABLE t (a INT)")
	sql := "SELECT 'é', ${none}a\nFROM ${db}.t WHERE nope > 0"
	res, _ := s.Exec(t.Context(), sql, resolve.Trace())
	var got []string
	for _, b := range res.Bindings {
		assert.Equal(t, b.Ref, sql[b.Span.Start:b.Span.End])
		got = append(got, fmt.Sprintf("%d:%d %s", b.Span.Line, b.Span.Column, b.Ref))
	}
	assert.Equal(t, []string{"1:20 a", "2:6 ${db}.t", "2:20 nope"}, got)
	assert.NotEmpty(t, res.Bindings[1].Search.Fixed)
	assert.Equal(t, res.Bindings[2].Span, res.Errors[0].Span)
}

func TestSecretsStayOutOfResults(t *testing.T) {
	s := newSession(t)
	for _, sql := range []string{
		"SET spark.sql.catalog.lake.token=hunter2",
		"SET spark.sql.catalog.lake.token",
		"SET",
		"SELECT '${spark.sql.catalog.lake.token}'",
		"SELECT * FROM ${spark.sql.catalog.lake.token}",
		"CREATE TABLE t (a INT) TBLPROPERTIES ('password' = 'hunter2')",
		"SHOW TBLPROPERTIES t",
	} {
		res, _ := s.Exec(t.Context(), sql)
		assert.NotContains(t, fmt.Sprint(res.SQL, res.Columns, answers.Of(res)), "hunter2", sql)
	}
}

func TestDeclaredObjectsAreUnchecked(t *testing.T) {
	s := newSession(t)
	mustExec(t, s, "CREATE TABLE known (a INT)")
	s.Declare(resolve.View, path.Name{"picked"})
	s.Declare(resolve.View, path.Name{"global_temp", "shared"})
	s.Declare(resolve.Function, path.Name{"tidy"})
	assert.Equal(t, []string{
		"function tidy is unchecked (outside-sql)", "column x is unchecked (unknown-columns)",
		"view picked is unchecked (outside-sql)", "view global_temp.shared is unchecked (outside-sql)",
	}, answers.Of(mustExec(t, s, "SELECT tidy(x) FROM picked, global_temp.shared")))

	assert.Contains(t, faultOf(t, s, "SELECT * FROM other").Condition, "TABLE_OR_VIEW_NOT_FOUND")
	s.Declare(resolve.View, nil)
	assert.Equal(t, []string{"table other is unchecked (outside-sql)", "table known is spark_catalog.default.known"},
		answers.Of(mustExec(t, s, "SELECT * FROM other, known")))
	assert.Contains(t, faultOf(t, s, "SELECT * FROM default.other").Condition, "TABLE_OR_VIEW_NOT_FOUND")
}

// source is a catalog that counts its loads, can be down, and serves what it last reloaded.
type source struct {
	*catalog.Memory
	newer          *catalog.Memory
	down           error
	loads, reloads int
}

func (c *source) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	c.loads++
	if c.down != nil {
		return nil, c.down
	}
	return c.Memory.Load(ctx, class, name)
}

func (c *source) Reload(context.Context, *catalog.Object) (changed bool, _ error) {
	c.reloads++
	if c.newer != nil {
		c.Memory, c.newer, changed = c.newer, nil, true
	}
	return changed, nil
}

func (c *source) Invalidate(path.Name) {}

func tableWith(columns ...string) *catalog.Memory {
	table := &catalog.Object{Kind: catalog.Table, Name: path.Name{"raw", "t"}}
	for _, name := range columns {
		table.Columns = append(table.Columns, catalog.Column{Name: name})
	}
	return catalog.NewMemory(catalog.Traits{}, table)
}

func TestAnOutageNeverHandsANameOn(t *testing.T) {
	lake := &source{Memory: tableWith("a"), down: errors.New("connection refused")}
	s := newSession(t, resolve.WithCatalog("lake", lake))
	mustExec(t, s, "CREATE TABLE t (a INT)", "SET PATH = lake.raw, spark_catalog.default")

	res, err := s.Exec(t.Context(), "SELECT a FROM t")
	var outage *resolve.CatalogError
	require.ErrorAs(t, err, &outage)
	assert.EqualError(t, err, "catalog lake: connection refused")
	assert.NotErrorAs(t, err, new(*resolve.Error))
	assert.Empty(t, objectsOf(res))

	lake.down, lake.loads = nil, 0
	assert.Equal(t, []string{"table lake.raw.t"}, objectsOf(mustExec(t, s, "SELECT * FROM t x, t y, lake.raw.t z")))
	assert.Equal(t, 1, lake.loads, "an object is loaded once for each statement")
}

func TestDDLStaysInTheSession(t *testing.T) {
	lake := tableWith("a")
	s := newSession(t, resolve.WithCatalog("lake", lake))
	other := s.Clone()
	mustExec(t, s, "CREATE TABLE lake.raw.u AS SELECT a FROM lake.raw.t", "DROP TABLE lake.raw.t")
	assert.Equal(t, []string{"schema lake.raw is lake.raw", "row raw | u | false"}, answers.Of(mustExec(t, s, "SHOW TABLES IN lake.raw")))
	assert.Equal(t, []string{"schema lake.raw is lake.raw", "row raw | t | false"}, answers.Of(mustExec(t, other, "SHOW TABLES IN lake.raw")))

	mustExec(t, other, "DROP NAMESPACE lake.raw CASCADE", "CREATE NAMESPACE lake.raw")
	assert.Equal(t, "TABLE_OR_VIEW_NOT_FOUND", faultOf(t, other, "TABLE lake.raw.t").Condition)
}

func TestStaleSchemasAreCaughtBothWays(t *testing.T) {
	lake := &source{Memory: tableWith("a")}
	s := newSession(t, resolve.WithCatalog("lake", lake))
	mustExec(t, s, "SELECT a FROM lake.raw.t")
	assert.Zero(t, lake.reloads, "a sound read trusts the cache")

	lake.newer = tableWith("a", "b")
	mustExec(t, s, "SELECT b FROM lake.raw.t")
	assert.Contains(t, faultOf(t, s, "SELECT c FROM lake.raw.t").Condition, "UNRESOLVED_COLUMN")
	assert.Equal(t, 2, lake.reloads, "an unknown column causes one reload")

	lake.newer = tableWith("a")
	assert.Equal(t, "`b`", faultOf(t, s, "INSERT INTO lake.raw.t (b) VALUES (1)").Params["objectName"])
}

// Each case is put as a row, and as the three kinds of write that name their columns.
func TestRowsAndWritesAreValidatedAlike(t *testing.T) {
	s := newSession(t, resolve.WithConf("spark.sql.catalog.sink", "memory"))
	mustExec(t, s, "CREATE NAMESPACE sink.w", "CREATE TABLE sink.w.t (id INT NOT NULL, key INT NOT NULL, note STRING, qty INT NOT NULL DEFAULT 7)")
	for columns, want := range map[string]resolve.RowCheck{
		"id, key, note, qty": {},
		"KEY, Id":            {},
		"note":               {Missing: []string{"id", "key"}},
		"id, key, x, y":      {Unmapped: []string{"x", "y"}},
		"id, x":              {Unmapped: []string{"x"}, Missing: []string{"key"}},
		"id, key, ID":        {Repeated: []string{"id"}},
	} {
		names := strings.Split(columns, ", ")
		got, err := s.CheckRow(t.Context(), "sink.w.t", names)
		require.NoError(t, err)
		assert.Equal(t, want, got, columns)

		values := "1" + strings.Repeat(", 1", len(names)-1)
		for _, sql := range []string{
			"INSERT INTO sink.w.t (" + columns + ") VALUES (" + values + ")",
			"INSERT INTO sink.w.t BY NAME SELECT 1 AS " + strings.Join(names, ", 1 AS "),
			"MERGE INTO sink.w.t USING (SELECT 1) s ON true WHEN NOT MATCHED THEN INSERT (" + columns + ") VALUES (" + values + ")",
		} {
			_, err := s.Exec(t.Context(), sql)
			assert.Equal(t, want.OK(), err == nil, "%s: %v", sql, err)
		}
	}
	_, err := s.CheckRow(t.Context(), "sink.w.absent", nil)
	require.ErrorAs(t, err, new(*resolve.Error))
	_, err = s.CheckRow(t.Context(), "parquet.`/data`", nil)
	require.ErrorIs(t, err, catalog.ErrUnknown)
}

func TestBodiesThatReachThemselvesAreRefused(t *testing.T) {
	view := func(name, sql string) *catalog.Object {
		return &catalog.Object{Kind: catalog.View, Name: path.Name{"n", name}, Body: &catalog.Body{SQL: sql}}
	}
	s := newSession(t, resolve.WithCatalog("lake", catalog.NewMemory(catalog.Traits{Views: true}, view("a", "TABLE b"), view("b", "TABLE a"))))
	assert.Equal(t, "lake.n.a -> lake.n.b -> lake.n.a", faultOf(t, s, "TABLE lake.n.a").Params["newPath"])
}

func TestABuiltinFollowsEachChangeOfPath(t *testing.T) {
	s := newSession(t)
	mustExec(t, s, "CREATE FUNCTION default.abs(x INT) RETURN x")
	const builtin, stored = "system.builtin.abs", "spark_catalog.default.abs"
	for _, step := range []struct{ sql, want string }{
		{"SET PATH = spark_catalog.default, SYSTEM_PATH", stored},
		{"SET spark.sql.path.enabled=false", builtin},
		{"SET spark.sql.path.enabled=true", stored},
		{"SET PATH = DEFAULT_PATH", builtin},
	} {
		mustExec(t, s, step.sql)
		for _, session := range []*resolve.Session{s, s.Clone()} {
			b, err := session.Function(t.Context(), "abs")
			require.NoError(t, err)
			assert.Equal(t, step.want, b.Target.String(), step.sql)
		}
	}
}

func TestProposalsAreTheColumnsWhereTheNameIs(t *testing.T) {
	s := newSession(t)
	mustExec(t, s, "CREATE TABLE a (alpha INT)", "CREATE TABLE b (beta INT)")
	for sql, want := range map[string]string{
		"SELECT * FROM (SELECT alpha AS k FROM a ORDER BY kk) t(x)": "`k`",
		"SELECT * FROM (a JOIN b ON alpah = 1) t(x, y)":             "`alpha`, `beta`",
		"SELECT * FROM (a JOIN b ON alpah = 1 JOIN b c) t(x, y, z)": "`alpha`, `beta`",
		"FROM a JOIN b ON alpah = 1 JOIN b c |> DROP alpha":         "`alpha`, `beta`",
	} {
		assert.Equal(t, want, faultOf(t, s, sql).Params["proposal"], sql)
	}
}

// Errors are explained in Spark's order, so one that is found after many others can come first.
func TestProposalsOfAFaultFoundLate(t *testing.T) {
	s := newSession(t)
	mustExec(t, s,
		"CREATE TABLE a (alpha INT, gone INT)", "CREATE TABLE b (beta INT)",
		"CREATE VIEW v AS SELECT x FROM (a JOIN b ON gone = 1) t(x, y, z)",
		"CREATE FUNCTION f() RETURN SELECT max(x) FROM (a JOIN b ON gone = 1) t(x, y, z)",
		"DROP TABLE a", "CREATE TABLE a (alpha INT, gamma INT)")
	for _, last := range []string{"SELECT x FROM v", "SELECT f()"} {
		sql := "SELECT " + strings.Repeat("nope + ", 30) + "1 FROM b UNION ALL " + last
		assert.Equal(t, "`gamma`, `beta`, `alpha`", faultOf(t, s, sql).Params["proposal"], last)
	}
}

func TestAFaultPastTheKeptColumnsProposesNothing(t *testing.T) {
	s := newSession(t)
	columns := make([]string, 1000)
	for i := range columns {
		columns[i] = fmt.Sprintf("c%d INT", i)
	}
	mustExec(t, s, "CREATE TABLE wide ("+strings.Join(columns, ", ")+")")
	many := "SELECT " + strings.Repeat("nope + ", 200) + "1 FROM wide"
	assert.NotEmpty(t, faultOf(t, s, many).Params["proposal"])

	late := faultOf(t, s, many+" UNION ALL SELECT * EXCEPT (gone) FROM wide")
	assert.Equal(t, map[string]string{"objectName": "`gone`"}, late.Params)
}
