package audit_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes random warehouses and sessions from few names, so that they collide often.
type generator struct{ *rand.Rand }

var (
	schemas   = []string{"default", "a", "b", "c"}
	relations = []string{"t", "u", "v", "w"}
	functions = []string{"f", "g", "abs", "ceil"}
)

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g generator) path() string {
	entries := []string{"system.builtin", "system.session", "CURRENT_SCHEMA", "spark_catalog.a", "spark_catalog.b", "spark_catalog.c"}
	g.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	return strings.Join(entries[:len(entries)-g.IntN(3)], ", ")
}

// warehouse returns DDL. Some of its views and functions fail, and the test drops those.
func (g generator) warehouse() []string {
	ddl := []string{"CREATE SCHEMA a", "CREATE SCHEMA b", "CREATE SCHEMA c", "CREATE TABLE default.anchor (x INT) USING parquet"}
	for range 8 {
		ddl = append(ddl,
			fmt.Sprintf("CREATE TABLE %s.%s (%s) USING parquet", g.pick(schemas...), g.pick(relations[:3]...), g.pick("x INT", "x INT, y INT", "x INT, y INT")),
			fmt.Sprintf("CREATE FUNCTION %s.%s(%s) RETURNS INT RETURN 1", g.pick(schemas...), g.pick(functions...), g.pick("n INT", "n INT", "n INT", "n INT, m INT")))
	}
	for range 6 {
		ddl = append(ddl,
			"USE "+g.pick(schemas...),
			"SET spark.sql.path.enabled="+g.pick("true", "false"),
			fmt.Sprintf("CREATE VIEW %s AS SELECT %s AS x FROM %s", g.pick(relations[2:]...), g.call("x"), g.name(relations)))
	}
	return append(ddl, "SET spark.sql.path.enabled=true")
}

func (g generator) name(from []string) string {
	name := g.pick(from...)
	switch g.IntN(8) {
	case 0:
		return g.pick(schemas...) + "." + name
	case 1:
		return "`" + strings.ToUpper(name) + "`"
	}
	return name
}

func (g generator) call(argument string) string { return g.name(functions) + "(" + argument + ")" }

func (g generator) query() string {
	column := g.pick("x", "x", "y")
	return g.pick(
		fmt.Sprintf("SELECT %s AS x FROM %s", g.call(column), g.name(relations)),
		fmt.Sprintf("SELECT %s AS x", g.call(g.call("1"))),
		fmt.Sprintf("SELECT l.x FROM %s l JOIN %s r ON l.x = %s", g.name(relations), g.name(relations), g.call("r.x")),
		fmt.Sprintf("WITH t AS (SELECT x FROM %s) SELECT x FROM t WHERE x IN (SELECT %s FROM %s)", g.name(relations), column, g.name(relations)),
	)
}

func (g generator) session() []string {
	statements := []string{"USE " + g.pick(schemas...)}
	for range 12 {
		statement := g.query()
		switch g.IntN(14) {
		case 0:
			statement = "USE " + g.pick(schemas...)
		case 1:
			statement = "CREATE OR REPLACE TEMPORARY VIEW " + g.pick(relations...) + " AS " + statement
		case 2:
			statement = "CREATE TEMPORARY FUNCTION " + g.pick(functions[:2]...) + "(n INT) RETURNS INT RETURN 2"
		case 3:
			statement = "SET PATH = " + g.pick("DEFAULT_PATH", "DEFAULT_PATH", g.path())
		case 4:
			statement = "INSERT INTO " + g.name(relations) + " (x) " + statement
		}
		statements = append(statements, statement)
	}
	return statements
}
