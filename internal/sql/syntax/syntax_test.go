package syntax

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/path"
)

func corpus(tb testing.TB, names ...string) (statements []string) {
	for _, name := range names {
		data, err := os.ReadFile("testdata/" + name + ".sql")
		require.NoError(tb, err)
		statements = append(statements, strings.Split(strings.TrimSpace(string(data)), "\n")[1:]...)
	}
	return statements
}

func TestEveryDialectTakesSparkAndItsExtensions(t *testing.T) {
	for _, sql := range corpus(t, "spark", "extensions") {
		assert.Equal(t, ast.Span{End: len(strings.TrimSuffix(sql, ";"))}, mustParse(t, sql, Options{}).Pos(), sql)
		mustParse(t, sql, Options{Extensions: AllExtensions})
	}
}

func TestDatabricksSyntaxNeedsItsDialect(t *testing.T) {
	for _, sql := range corpus(t, "databricks") {
		mustParse(t, sql, Options{Extensions: AllExtensions})
		if _, err := Statement(sql, Options{}); assert.NotNil(t, err, sql) {
			assert.Equal(t, "PARSE_SYNTAX_ERROR", err.Condition, sql)
			assert.Contains(t, err.Hint, "--dialect databricks", sql)
		}
	}
}

func TestEveryKeywordIsAName(t *testing.T) {
	assert.True(t, slices.IsSorted(scan.Keywords()))
	for _, word := range scan.Keywords() {
		for _, shape := range []string{
			"SELECT a, @, t.@, f(@), (@) AS @ FROM s.@ WHERE @ = 1 ORDER BY @",
			"CREATE TABLE @ (@ INT, s STRUCT<@: INT>)",
			"UPDATE t SET @ = 1",
		} {
			mustParse(t, strings.ReplaceAll(shape, "@", word), Options{})
		}
	}
}

func TestHoles(t *testing.T) {
	for _, shape := range []string{
		"SELECT @, a@b, @(1), CAST(a AS @), CAST(a AS DECIMAL(@, 2)), DATE '@', INTERVAL @ DAYS FROM @.t_@ LIMIT @",
		"SELECT * FROM t VERSION AS OF @ TABLESAMPLE (@ PERCENT) WHERE a IN (@)",
		"CREATE TABLE t (a @) USING @ LOCATION @ COMMENT @ TBLPROPERTIES (@ = @)",
		"INSERT INTO t PARTITION (a = @) SELECT 1",
		"SET PATH = @, a.@",
		"SET a.@ = @",
		"VACUUM t RETAIN @ HOURS",
	} {
		mustParse(t, strings.ReplaceAll(shape, "@", ast.Hole), Options{})
	}
}

func TestOptions(t *testing.T) {
	for _, test := range []struct {
		sql       string
		options   Options
		needsThem bool
	}{
		{`SELECT 1 FROM "a""b"`, Options{DoubleQuotedIdentifiers: true}, true},
		{`COMMENT ON TABLE t IS "c"`, Options{DoubleQuotedIdentifiers: true}, false},
		{"SELECT a ! IN (1)", Options{BangIsNot: true}, true},
		{"SELECT 1 AS select", Options{EnforceReserved: true}, false},
		{"SELECT current_date()", Options{EnforceReserved: true}, false},
		{"SELECT * FROM IDENTIFIER('a').b", Options{LegacyIdentifierClause: true}, false},
		{"SELECT ((1))", Options{MaxNesting: 1}, false},
	} {
		_, without := Statement(test.sql, Options{})
		_, with := Statement(test.sql, test.options)
		assert.Equal(t, test.needsThem, without != nil, test.sql)
		assert.Equal(t, test.needsThem, with == nil, test.sql)
	}
	mustParse(t, "SELECT NULL, current_date, left(a, 1), CAST(a AS TIME), `select` FROM t", Options{EnforceReserved: true})
}

func TestName(t *testing.T) {
	for text, want := range map[string]path.Name{
		"a": {"a"}, "select.B_1": {"select", "B_1"}, " a . `b.c` ": {"a", "b.c"}, "1a": {"1a"}, "IDENTIFIER('a.b').c": {"a", "b", "c"},
	} {
		name, err := Name(text, Options{})
		assert.Nil(t, err, text)
		assert.Equal(t, want, name, text)
	}
	for text, want := range map[string]string{
		"": "PARSE_EMPTY_STATEMENT", "a.": "PARSE_SYNTAX_ERROR", "a b": "PARSE_SYNTAX_ERROR", "1": "PARSE_SYNTAX_ERROR", "a-b": "INVALID_IDENTIFIER",
	} {
		if _, err := Name(text, Options{}); assert.NotNil(t, err, text) {
			assert.Equal(t, want, err.Condition, text)
		}
	}
}

func TestType(t *testing.T) {
	for text, want := range map[string]string{
		"Integer":                           "int",
		"numeric(5)":                        "decimal(5,0)",
		"string collate utf8_lcase":         "string collate UTF8_LCASE",
		"varchar(5) collate SR_CYRL_srb":    "varchar(5) collate sr_Cyrl_SRB",
		"geometry(ANY)":                     "geometry(any)",
		"decimal(:p, 2)":                    "unknown",
		"character(3)":                      "char(3)",
		"timestamp without time zone":       "timestamp_ntz",
		"INTERVAL DAY TO HOUR":              "interval day to hour",
		"map<string,array<struct<A:byte>>>": "map<string,array<struct<A:tinyint>>>",
		"a INT, `b c` ARRAY<REAL> NOT NULL": "struct<a:int,b c:array<float>>",
	} {
		dataType, err := Type(text, Options{})
		assert.Nil(t, err, text)
		assert.Equal(t, want, dataType.String())
	}
	_, err := Type("int collate unicode", Options{})
	assert.NotNil(t, err)
	_, err = Type("a INT, b", Options{})
	require.NotNil(t, err)
	assert.Equal(t, "expected a data type, found the end of the text", err.Message)
}

func TestMarkers(t *testing.T) {
	const sql = "SELECT :a, j:b, '?', CAST(? AS STRUCT<c:INT>) FROM IDENTIFIER(:t '.x') -- :d"
	var found []string
	for _, marker := range Markers(sql, Options{}) {
		found = append(found, sql[marker.Start:marker.End]+marker.Name)
	}
	assert.Equal(t, []string{":aa", "?", ":tt"}, found)
}

func TestParsersRunSideBySide(t *testing.T) {
	statements := corpus(t, "spark")
	want := make([]string, len(statements))
	for i, sql := range statements {
		want[i] = dump(mustParse(t, sql, Options{}))
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i, sql := range statements {
				if statement, err := Statement(sql, Options{}); assert.Nil(t, err) {
					assert.Equal(t, want[i], dump(statement))
				}
			}
		})
	}
	group.Wait()
}
