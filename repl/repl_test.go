package repl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

func warehouse(t *testing.T) *resolve.Session {
	session, err := resolve.NewSession(resolve.WithConf("spark.sql.catalog.lake", "memory"))
	require.NoError(t, err)
	for _, sql := range []string{
		"CREATE SCHEMA sales",
		"CREATE SCHEMA utils",
		"CREATE NAMESPACE lake.raw",
		"CREATE TABLE lake.raw.events (id INT)",
		"CREATE TABLE sales.orders (total INT) USING parquet",
		"CREATE FUNCTION sales.tax(x INT) RETURNS INT RETURN x * 2",
		"CREATE FUNCTION utils.tax(x INT) RETURNS INT RETURN x * 3",
		"CREATE FUNCTION utils.abs(x INT) RETURNS INT RETURN x",
		"CREATE TEMPORARY VIEW `open orders` AS SELECT * FROM sales.orders",
		"USE sales",
		"SET PATH = DEFAULT_PATH, spark_catalog.utils, spark_catalog.gone",
	} {
		_, err := session.Exec(t.Context(), sql)
		require.NoError(t, err, sql)
	}
	return session
}

// typed returns what the shell shows for some input.
func typed(t *testing.T, text string) string {
	var screen strings.Builder
	require.NoError(t, Run(t.Context(), warehouse(t), Options{In: strings.NewReader(text), Out: &screen, Err: &screen}))
	return screen.String()
}

func TestStatementsSpanLines(t *testing.T) {
	assert.Equal(t, "  orders  table  spark_catalog.sales.orders\n  columns: a, total\n",
		typed(t, "-- a remark\n\nSELECT ';\n\\n' AS a,\r\n total FROM orders\n;\n"))
	assert.Equal(t, 1, strings.Count(typed(t, "BEGIN\n SELECT total FROM orders;\n SELECT total FROM orders;\nEND;\n"), "sales.orders"))
	assert.Contains(t, typed(t, "SELECT 1"), "no semicolon")
}

func TestAnswersAndErrorsHaveTheirOwnStreams(t *testing.T) {
	var out, errs strings.Builder
	in := strings.NewReader("TABLE orders;\nUSE nowhere;\n")
	require.NoError(t, Run(t.Context(), warehouse(t), Options{In: in, Out: &out, Err: &errs}))
	assert.Contains(t, out.String(), "spark_catalog.sales.orders")
	assert.NotContains(t, out.String(), "SCHEMA_NOT_FOUND")
	assert.Contains(t, errs.String(), "SCHEMA_NOT_FOUND")
}

func TestQuit(t *testing.T) {
	for _, quit := range []string{`\q`, "quit;", " EXIT"} {
		assert.Empty(t, typed(t, quit+"\nSELECT oops;\n"))
	}
}

func TestMistakesDoNotEndTheShell(t *testing.T) {
	screen := typed(t, "\\nope\n\\why\n\\why a b\n\\i absent.sql\nSELEC 1;\n\\help\n")
	for _, want := range []string{`unknown command \nope`, `usage: \why NAME`, "a b is not a name", "absent.sql", "PARSE_SYNTAX_ERROR", `\shadows`} {
		assert.Contains(t, screen, want)
	}
}

func TestPath(t *testing.T) {
	assert.Equal(t, `  1.  system.builtin
  2.  system.session
  3.  spark_catalog.sales  (current schema)
  4.  spark_catalog.utils
  5.  spark_catalog.gone   (does not exist)
  path: from SET PATH
`, typed(t, `\path`))
	assert.Contains(t, typed(t, "SET spark.sql.path.enabled = false;\n\\path"), "PATH is off")
}

func TestWhy(t *testing.T) {
	screen := typed(t, `\why tax`)
	assert.Regexp(t, `(?s)^  tax +function +spark_catalog.sales.tax\n.*system.builtin.tax +missing.*sales.tax +won.*utils.tax +shadowed.*why: `, screen)
	assert.NotContains(t, screen, "error")
	assert.Equal(t, 1, strings.Count(screen, " won"))

	assert.Regexp(t, `(?s)view +system.session.*\n    sales.orders +table`, typed(t, "\\why `open orders`"))
	assert.Regexp(t, `(?s)sales.ordres +missing.*TABLE_OR_VIEW_NOT_FOUND.*hint: .*orders`, typed(t, `\why ordres`))
}

func TestShadows(t *testing.T) {
	assert.Equal(t, `  name  kind      means                    hides
  ----  --------  -----------------------  -----------------------
  abs   function  system.builtin.abs       spark_catalog.utils.abs
  tax   function  spark_catalog.sales.tax  spark_catalog.utils.tax
`, typed(t, `\shadows`))
	assert.Contains(t, typed(t, "SET PATH = DEFAULT_PATH;\n\\shadows"), "nothing on the path hides")
}

func TestIncludeSharesTheSession(t *testing.T) {
	file := filepath.Join(t.TempDir(), "my file.sql")
	require.NoError(t, os.WriteFile(file, []byte("USE utils"), 0o600))
	assert.Regexp(t, `(?s)my file.sql:1: USE utils.*utils.tax +won`, typed(t, `\i `+file+"\n\\explain\nSELECT tax(1);"))
}
