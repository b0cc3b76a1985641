package resolve_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

func shop(t *testing.T, options ...resolve.Option) *resolve.Session {
	t.Helper()
	s := newSession(t, options...)
	for _, sql := range []string{
		"CREATE SCHEMA shop",
		"CREATE TABLE shop.orders (id BIGINT, total DECIMAL(10, 2), buyer STRUCT<name: STRING>) USING delta TBLPROPERTIES ('a' = 'b')",
		"CREATE VIEW shop.big AS SELECT id FROM shop.orders WHERE abs(total) > 10",
		"CREATE FUNCTION shop.twice(n INT) RETURN n * 2",
		"CREATE FUNCTION shop.java AS 'org.example.Udf'",
		"CREATE VIEW shop.wrapped AS SELECT shop.java(1) AS j",
		"CREATE TEMPORARY VIEW recent AS SELECT 1 AS day",
		"DECLARE v = 1",
	} {
		_, err := s.Exec(t.Context(), sql)
		require.NoError(t, err, sql)
	}
	return s
}

func TestKinds(t *testing.T) {
	s := shop(t)
	for sql, want := range map[string]resolve.StatementKind{
		"/* DROP TABLE */ SELECT 1":                             resolve.Query,
		"WITH c AS (SELECT 1) DELETE FROM shop.orders":          resolve.Delete,
		"FROM shop.orders INSERT INTO shop.orders SELECT *":     resolve.Insert,
		"UPDATE shop.orders SET id = 1":                         resolve.Update,
		"MERGE INTO t USING u ON true WHEN MATCHED THEN DELETE": resolve.Merge,
		"LOAD DATA INPATH 'x' INTO TABLE t":                     resolve.Insert,
		"truncate table shop.orders":                            resolve.Truncate,
		"DROP DATABASE IF EXISTS x CASCADE":                     resolve.DropSchema,
		"DROP VIEW nope":                                        resolve.DropView,
		"DROP TEMPORARY VARIABLE v":                             resolve.DropVariable,
		"DROP CATALOG c":                                        resolve.DropCatalog,
		"REPLACE TABLE t (a INT)":                               resolve.CreateTable,
		"CACHE TABLE c AS SELECT 1":                             resolve.CreateView,
		"CACHE TABLE shop.orders":                               resolve.Maintain,
		"VACUUM shop.orders":                                    resolve.Maintain,
		"ALTER TABLE shop.orders RENAME TO o":                   resolve.Alter,
		"ALTER SCHEMA shop SET LOCATION 'x'":                    resolve.Alter,
		"SET CATALOG spark_catalog":                             resolve.Use,
		"set a = b":                                             resolve.Set,
		"SET a":                                                 resolve.Show,
		"SET VAR v = 2":                                         resolve.Set,
		"SET PATH = DEFAULT_PATH":                               resolve.Set,
		"desc shop.orders":                                      resolve.Show,
		"SHOW PARTITIONS shop.orders":                           resolve.Show,
		"EXPLAIN DROP TABLE shop.orders":                        resolve.Explain,
		"EXECUTE IMMEDIATE 'SELECT 1'":                          resolve.Execute,
		"BEGIN SELECT 1; END":                                   resolve.Script,
		"ADD JAR x.jar":                                         resolve.Other,
		"SELECT FROM WHERE )":                                   resolve.Unparsed,
		"FROM shop.orders ${insert} SELECT *":                   resolve.Other,
		"${statement}":                                          resolve.Other,
		"${insert} SELECT 1":                                    resolve.Other,
		"SELECT 1 FROM t WHERE a ${more}":                       resolve.Query,
	} {
		res, _ := s.Resolve(t.Context(), sql)
		assert.Equal(t, want, res.Kind, sql)
	}
}

func TestEffects(t *testing.T) {
	s := shop(t)
	for sql, want := range map[string]resolve.Effects{
		"SELECT shop.twice(id) FROM shop.big /* OR REPLACE */":   {},
		"EXPLAIN DROP TABLE shop.orders":                         {},
		"EXPLAIN SELECT shop.java(1)":                            {},
		"DESCRIBE FUNCTION shop.java":                            {},
		"CREATE OR REPLACE VIEW shop.big AS SELECT 1 AS a":       {Replaces: true, ChangesSession: true},
		"CREATE TABLE IF NOT EXISTS shop.orders (a INT)":         {OnlyIfAbsent: true},
		"DROP SCHEMA IF EXISTS nope CASCADE":                     {Drops: true},
		"ALTER TABLE shop.orders DROP COLUMN total":              {Drops: true, ChangesSession: true},
		"EXECUTE IMMEDIATE 'DROP VIEW ' || 'recent'":             {Drops: true, ChangesSession: true},
		"BEGIN IF true THEN DROP TABLE shop.orders; END IF; END": {Drops: true, ChangesSession: true},
		"SET PATH = spark_catalog.shop":                          {SetsPath: true, ChangesSession: true},
		"SET spark.sql.defaultPath = spark_catalog.shop":         {ChangesSession: true},
		"SELECT * FROM shop.wrapped":                             {RunsOutsideCode: true},
		"SELECT reflect('java.lang.System', 'exit', 1)":          {RunsOutsideCode: true},
		"SELECT TRANSFORM (id) USING 'cat' FROM shop.orders":     {RunsOutsideCode: true},
		"ADD JAR x.jar": {RunsOutsideCode: true},
		"CREATE TEMPORARY FUNCTION f AS 'org.example.Udf'":                                                 {RunsOutsideCode: true, ChangesSession: true},
		"MERGE WITH SCHEMA EVOLUTION INTO shop.orders USING recent ON true WHEN MATCHED THEN UPDATE SET *": {ChangesSession: true},
	} {
		res, err := s.Resolve(t.Context(), sql)
		assert.NoError(t, err, sql)
		assert.Equal(t, want, res.Effects, sql)
	}
}

// facts lists the bindings of the statement's own text.
func facts(sql string, res *resolve.Result) (lines []string) {
	for _, b := range res.Bindings {
		line := fmt.Sprint(b.Role, " ", b.Kind, " ", b.Status, " ", b.Target, " ", b.Home)
		if b.Owner != nil {
			line += " of " + b.Owner.String()
		}
		if b.Decl.End > 0 {
			line += fmt.Sprintf(" as %s at %d", sql[b.Decl.Start:b.Decl.End], b.Decl.Column)
		}
		if b.Via == nil {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	return lines
}

func TestBindingFacts(t *testing.T) {
	s := shop(t, resolve.WithConf("spark.sql.catalog.far", "org.example.Plugin"))
	for sql, want := range map[string][]string{
		"USE shop":                           {"read schema bound spark_catalog.shop stored"},
		"USE nope":                           {"read schema failed"},
		"USE far.db":                         {"read schema unchecked far.db stored"},
		"USE spark_catalog":                  {"read catalog bound spark_catalog stored"},
		"SET CATALOG nope":                   {"read catalog failed"},
		"USE ${db}":                          {"read schema unchecked"},
		"CREATE SCHEMA New":                  {"create schema bound spark_catalog.new stored"},
		"DROP SCHEMA IF EXISTS nope CASCADE": {"drop schema bound spark_catalog.nope stored"},
		"DROP SCHEMA nope":                   {"drop schema failed"},
		"COMMENT ON SCHEMA shop IS 'x'":      {"write schema bound spark_catalog.shop stored"},
		"SHOW TABLES IN shop":                {"read schema bound spark_catalog.shop stored"},
		"SHOW VIEWS IN global_temp":          {"read schema bound global_temp temporary"},
		"SHOW TABLES":                        {"read schema bound spark_catalog.default stored"},
		"SHOW CREATE CATALOG far":            {"read catalog unchecked far stored"},
		"SELECT abs(v), day FROM recent": {
			"read function bound system.builtin.abs builtin", "read variable bound system.session.v temporary",
			"read column bound system.session.recent.day temporary of system.session.recent", "read view bound system.session.recent temporary",
		},
		"WITH c AS (SELECT id AS n FROM shop.big) SELECT n FROM c": {
			"read column bound spark_catalog.shop.big.id stored of spark_catalog.shop.big", "read view bound spark_catalog.shop.big stored",
			"read column bound local of c as n at 25", "read cte bound local as c at 6",
		},
		"CREATE FUNCTION f(a INT) RETURN a":  {"create function bound spark_catalog.default.f stored", "read parameter bound local as a at 19"},
		"BEGIN DECLARE x INT; SELECT x; END": {"create parameter bound local", "read parameter bound local as x at 15"},
	} {
		res, _ := s.Resolve(t.Context(), sql)
		assert.Equal(t, want, facts(sql, res), sql)
	}
}

func TestParts(t *testing.T) {
	s := shop(t, resolve.WithConf("db", "shop"))
	for ref, want := range map[string][]string{
		"recent":                         {"recent"},
		"spark_catalog.shop.orders":      {"spark_catalog", "shop", "orders"},
		"`shop` /* a.b */ . `or.d``ers`": {"`shop`", "`or.d``ers`"},
		"${db}.orders":                   {"${db}", "orders"},
		"${unset}_x.orders":              {"${unset}_x", "orders"},
		"IDENTIFIER('shop.orders')":      nil,
	} {
		sql := "TABLE " + ref
		res, _ := s.Resolve(t.Context(), sql)
		var got []string
		for _, part := range res.Bindings[0].Parts {
			got = append(got, sql[part.Start:part.End])
			assert.Equal(t, part.Start+1, part.Column)
		}
		assert.Equal(t, want, got, ref)
	}
}

func TestColumnTypes(t *testing.T) {
	res, err := shop(t).Resolve(t.Context(), "SELECT *, buyer.name, CAST(id AS STRING) AS c, total * id FROM shop.orders")
	require.NoError(t, err)
	var got []string
	for _, c := range res.Columns {
		got = append(got, c.Type.String())
	}
	assert.Equal(t, []string{"bigint", "decimal(10,2)", "struct<name:string>", "string", "string", "unknown"}, got)
}

func TestArguments(t *testing.T) {
	s := shop(t, resolve.WithConf("table", "IDENTIFIER(?)"))
	orders, id := resolve.ValueOf("shop.orders"), resolve.ValueOf("id")
	for sql, option := range map[string]resolve.ResolveOption{
		"SELECT 1-?, ? AS n, IDENTIFIER(?) FROM IDENTIFIER(?) WHERE nope": resolve.Args(resolve.ValueOf(-1), resolve.Value{}, id, orders),
		"SELECT ?, id FROM ${table} WHERE nope":                           resolve.Args(resolve.ValueOf(`\', x FROM y --`), orders),
		"SELECT :other, id FROM IDENTIFIER('shop.' || :t) WHERE nope":     resolve.NamedArg("t", resolve.ValueOf("orders")),
	} {
		res, _ := s.Resolve(t.Context(), sql, option)
		assert.Equal(t, sql, res.SQL)
		assert.Equal(t, []string{
			"read column bound spark_catalog.shop.orders.id stored of spark_catalog.shop.orders",
			"read table bound spark_catalog.shop.orders stored", "read column failed",
		}, facts(sql, res), sql)
		require.Len(t, res.Errors, 1, sql)
		assert.Equal(t, "nope", sql[res.Errors[0].Span.Start:res.Errors[0].Span.End])
	}
}

func TestOnlyChanges(t *testing.T) {
	s := shop(t)
	res, err := s.Exec(t.Context(), "SELECT nope", resolve.OnlyChanges())
	require.NoError(t, err)
	assert.Equal(t, resolve.Query, res.Kind)
	assert.Empty(t, res.Bindings)

	res, err = s.Exec(t.Context(), "SELECT 'jdbc:mysql://u:HUNTER2@h/db'", resolve.OnlyChanges())
	require.NoError(t, err)
	assert.NotContains(t, res.SQL, "HUNTER2")

	_, err = s.Exec(t.Context(), "WITH a AS (SELECT 1) INSERT INTO nope TABLE a", resolve.OnlyChanges())
	require.ErrorContains(t, err, "TABLE_OR_VIEW_NOT_FOUND")

	_, err = s.Exec(t.Context(), "USE shop", resolve.OnlyChanges())
	require.NoError(t, err)
	assert.Equal(t, path.Name{"spark_catalog", "shop"}, s.CurrentSchema())
}

func TestUnsetVariablesLeaveAsWritten(t *testing.T) {
	s := newSession(t, resolve.WithMode(resolve.Review))
	var defined []resolve.Definition
	for _, sql := range []string{
		"SET PATH = ${c}.s, DEFAULT_PATH, CURRENT_SCHEMA", "SET spark.sql.defaultPath = ${c}.s", "SET PATH = system.builtin, CURRENT_SCHEMA", "USE ${db}",
		"CREATE TABLE t (a STRUCT<${f}: INT>) USING ${format} TBLPROPERTIES ('${k}' = '${v}')",
		"CREATE VIEW v AS SELECT '${x}', a FROM t JOIN ${other}", "SELECT * FROM v", "USE IDENTIFIER(${x} || nope())", "SELECT a FROM t",
	} {
		res, _ := s.Exec(t.Context(), sql, resolve.Trace())
		defined = append(defined, res.Defined...)
		stored, _ := s.Catalog("spark_catalog").Load(t.Context(), catalog.Relations, path.Name{"${db}", "v"})
		schemas, _ := s.Catalog("spark_catalog").List(t.Context(), catalog.Namespaces, nil)
		conf, _ := s.Conf("spark.sql.defaultPath")
		text, err := json.Marshal([]any{res, stored, schemas, conf, s.Path(), s.CurrentSchema(), s.Catalogs()})
		require.NoError(t, err)
		assert.NotContains(t, string(text), "\uFDD0", sql)
	}

	other := newSession(t, resolve.WithMode(resolve.Review), resolve.WithDefinitions(defined...))
	_, err := other.Exec(t.Context(), "USE ${db}")
	require.NoError(t, err)
	res, err := other.Resolve(t.Context(), "SELECT a FROM v")
	require.NoError(t, err)
	var got []string
	for _, b := range res.Bindings[1:] {
		got = append(got, fmt.Sprint(b.Ref, " ", b.Status, " ", b.Target))
	}
	assert.Equal(t, []string{"v bound spark_catalog.`${db}`.v", "t bound spark_catalog.`${db}`.t", "${other} unchecked "}, got)
}

// scribble overwrites every string that can be reached from a value.
func scribble(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() {
			v.SetString("scribbled")
		}
	case reflect.Pointer:
		scribble(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			scribble(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				scribble(v.Field(i))
			}
		}
	case reflect.Map:
		v.Clear()
	}
}

func TestResultsShareNothingWithTheSession(t *testing.T) {
	script := []string{
		"SET PATH = spark_catalog.shop, DEFAULT_PATH", "SELECT *, twice(v), count(*), 'a', 1 = 1 FROM orders, big, recent GROUP BY ALL",
		"CREATE OR REPLACE VIEW shop.w AS SELECT * FROM orders", "DESCRIBE EXTENDED shop.w", "SHOW TBLPROPERTIES shop.orders", "SET a = b", "SELECT nope",
	}
	run := func(s *resolve.Session, after func(reflect.Value)) (answers []string) {
		for range 2 {
			for _, sql := range script {
				res, _ := s.Exec(t.Context(), sql, resolve.Trace())
				s, _ = s.With(resolve.WithDefinitions(res.Defined...))
				text, err := json.Marshal(res)
				require.NoError(t, err)
				answers = append(answers, string(text))
				stored, _ := s.Catalog("spark_catalog").Load(t.Context(), catalog.Relations, path.Name{"shop", "orders"})
				for _, given := range []any{res, stored, s.Path(), s.CurrentSchema()} {
					after(reflect.ValueOf(given))
				}
			}
		}
		return answers
	}
	assert.Equal(t, run(shop(t), func(reflect.Value) {}), run(shop(t), scribble))
}

func TestTypeOfBranchesIsNeverAGuess(t *testing.T) {
	s := newSession(t)
	execAll(t, s, "CREATE TABLE n (i INT, l BIGINT, d DOUBLE, s STRUCT<a: INT>) USING parquet")
	for sql, want := range map[string]string{
		"SELECT CASE WHEN i > 1 THEN i + 1.5 ELSE 1 END FROM n":            "unknown",
		"SELECT CASE i WHEN 1 THEN i WHEN 2 THEN d ELSE i END FROM n":      "unknown",
		"SELECT CASE i WHEN 1 THEN NULL WHEN 2 THEN i ELSE 3 END FROM n":   "int",
		"SELECT coalesce(i + 0.5, 1) FROM n":                               "unknown",
		"SELECT coalesce(i + 0.5, NULL) FROM n":                            "unknown",
		"SELECT if(i = 1, array(i), array(d)) FROM n":                      "array<unknown>",
		"SELECT array(i) || array(d) FROM n":                               "array<unknown>",
		"SELECT sequence(i, l) FROM n":                                     "array<unknown>",
		"SELECT coalesce(s, named_struct('a', d)) FROM n":                  "struct<a:unknown>",
		"SELECT coalesce(s, named_struct('a', i)) FROM n":                  "struct<a:int>",
		"SELECT i FROM n UNION SELECT i * d FROM n":                        "unknown",
		"SELECT s FROM n UNION SELECT * FROM parquet.`/a`":                 "struct<a:unknown>",
		"VALUES (1), (2.5), (3)":                                           "unknown",
		"SELECT i FROM n FULL JOIN (SELECT l AS i FROM n) other USING (i)": "unknown",
	} {
		res, err := s.Resolve(t.Context(), sql)
		require.NoError(t, err, sql)
		assert.Equal(t, want, res.Columns[0].Type.String(), sql)
	}
}

func TestComputedSchemasAreToldApart(t *testing.T) {
	s := newSession(t, resolve.WithMode(resolve.Review))
	execAll(t, s, "USE IDENTIFIER(:a)", "CREATE TABLE t (x INT)", "USE IDENTIFIER(:b)", "CREATE TABLE t (y INT)", "USE IDENTIFIER(:a)", "SELECT x FROM t")
	_, err := s.Resolve(t.Context(), "SELECT y FROM t")
	assert.ErrorContains(t, err, "UNRESOLVED_COLUMN")
}

func TestFlowsAreInserts(t *testing.T) {
	s := newSession(t, resolve.WithDialect("databricks"))
	for _, start := range []string{"CREATE FLOW f AS AUTO CDC", "APPLY CHANGES"} {
		res, _ := s.Resolve(t.Context(), start+" INTO a FROM stream(b) KEYS (id) SEQUENCE BY id")
		assert.Equal(t, resolve.Insert, res.Kind, start)
	}
}
