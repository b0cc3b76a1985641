package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In these tests « and » mark where the error has to be.
func failure(t *testing.T, marked string) (condition, message string) {
	t.Helper()
	sql := strings.NewReplacer("«", "", "»", "").Replace(marked)
	_, err := Statement(sql, Options{})
	require.NotNil(t, err, sql)
	assert.Equal(t, marked, sql[:err.Span.Start]+"«"+sql[err.Span.Start:err.Span.End]+"»"+sql[err.Span.End:])
	return err.Condition, err.Message
}

func TestSyntaxErrors(t *testing.T) {
	for marked, want := range map[string]string{
		"«SELEC» 1":                            `expected a statement, found "SELEC"`,
		"SELECT a b «c»":                       `expected the end of the statement, found "c"`,
		"SELECT (1 + «)»":                      `expected an expression, found ")"`,
		"SELECT f(1«» -- c":                    `expected ")" or ",", found the end of the text`,
		"SELECT * FROM t, «1»":                 `expected a table or a subquery, found "1"`,
		"SELECT CAST(a AS «1»)":                `expected a data type, found "1"`,
		"SELECT («)»":                          `expected an expression, found ")"`,
		"SELECT 1 FROM t o«-»x":                `expected the end of the statement, found "-"`,
		"SELECT 1 LIMIT 1 «ORDER» BY 1":        `expected the end of the query, found "ORDER"`,
		"SELECT 1 ORDER BY 1 «UNION» SELECT 2": `expected the end of the query, found "UNION"`,
		"SELECT «'»a":                          `this ' is never closed`,
		"SHOW «TABELS»":                        `expected what to show, such as TABLES, found "TABELS"`,
		"TRUNCATE «t»":                         `expected TABLE, found "t"`,
		"BEGIN SELECT 1; END «IF»":             `expected the end of the statement, found "IF"`,
		"BEGIN IF a THEN SELECT 1; END«;» END": `expected IF, found ";"`,
		"USE CATALOG «c»":                      `did not expect "c" here: Spark does not have this syntax`,
	} {
		condition, message := failure(t, marked)
		assert.Equal(t, "PARSE_SYNTAX_ERROR", condition, marked)
		assert.Equal(t, want, message, marked)
	}
}

func TestHints(t *testing.T) {
	for sql, want := range map[string]string{
		"SELEC 1":             "did you mean SELECT?",
		"CREATE TABEL t":      "did you mean TABLE?",
		"CREATE nonsense t":   "",
		`SELECT 1 FROM "t" x`: "double quotes make a string; a name is quoted with backticks",
	} {
		if _, err := Statement(sql, Options{}); assert.NotNil(t, err, sql) {
			assert.Equal(t, want, err.Hint, sql)
		}
	}
}

func TestSparksParameters(t *testing.T) {
	_, err := Statement("SELECT a b c", Options{})
	assert.Equal(t, map[string]string{"error": "'c'", "hint": ": extra input 'c'"}, err.Params)
	_, err = Statement("SELECT 1 +", Options{})
	assert.Equal(t, map[string]string{"error": "end of input", "hint": ""}, err.Params)
}

func TestConditions(t *testing.T) {
	for marked, want := range map[string]string{
		"«» ":                                               "PARSE_EMPTY_STATEMENT",
		"SELECT 1 «/*» /* */":                               "UNCLOSED_BRACKETED_COMMENT",
		"SELECT 1 FROM a.«eu-raw-1a».t":                     "INVALID_IDENTIFIER",
		"SELECT «é»":                                        "INVALID_IDENTIFIER",
		"SET PATH = a.«b-c»":                                "INVALID_IDENTIFIER",
		"SET PATH = a.b, «c»":                               "INVALID_SQL_PATH_SCHEMA_REFERENCE",
		"«SET a b»":                                         "INVALID_SET_SYNTAX",
		"«RESET a b»":                                       "INVALID_RESET_COMMAND_FORMAT",
		"SELECT 1 AS «IDENTIFIER('a.b')»":                   "IDENTIFIER_TOO_MANY_NAME_PARTS",
		"SELECT a::«text»":                                  "UNSUPPORTED_DATATYPE",
		"SELECT «a» 'b'":                                    "UNSUPPORTED_TYPED_LITERAL",
		"SELECT a «IN ()»":                                  "INVALID_SQL_SYNTAX.EMPTY_IN_PREDICATE",
		"FROM t, LATERAL «u»":                               "INVALID_SQL_SYNTAX.LATERAL_WITHOUT_SUBQUERY_OR_TABLE_VALUED_FUNC",
		"FROM t |> ORDER BY a «LIMIT 1»":                    "MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS",
		"«START TRANSACTION» READ ONLY":                     "INVALID_STATEMENT_OR_CLAUSE",
		"CREATE TABLE t COMMENT 'a' «COMMENT» 'b'":          "DUPLICATE_CLAUSES",
		"CREATE TEMP FUNCTION «IF NOT EXISTS» f() RETURN 1": "INVALID_SQL_SYNTAX.CREATE_TEMP_FUNC_WITH_IF_NOT_EXISTS",
		"MERGE INTO t USING s ON c «WHEN NOT MATCHED THEN INSERT (a, b) VALUES (1)»": "MERGE_INSERT_VALUE_COUNT_MISMATCH",
		"BEGIN «Sysx»: BEGIN END; END":                                               "LABEL_OR_FOR_VARIABLE_NAME_FORBIDDEN",
		"BEGIN a: BEGIN END «b»; END":                                                "LABELS_MISMATCH",
		"BEGIN a: BEGIN ITERATE «a»; END; END":                                       "INVALID_LABEL_USAGE.ITERATE_IN_COMPOUND",
	} {
		condition, _ := failure(t, marked)
		assert.Equal(t, want, condition, marked)
	}
}

func TestErrorsKeepSecrets(t *testing.T) {
	for _, sql := range []string{
		"CREATE CATALOG c PROPERTIES ('password' = 'a' = 'hunter2')",
		"CREATE CATALOG c PROPERTIES 'hunter2'",
		"CREATE CATALOG c PROPERTIES ('password' = 'it'hunter2')",
		"CREATE CATALOG c PROPERTIES ('password' = hunter2)",
		"CREATE CATALOG c PROPERTIES ('password = 'hunter2')",
		"CREATE TABLE t USING jdbc OPTIONS (password 'x' hunter2)",
		"CREATE CATALOG c USING pg WITH (a = 1 'hunter2')",
		"CREATE TABLE t USING jdbc OPTIONS (url 'u' password 'hunter2')",
		"ALTER CATALOG c SET PROPERTIES (password hunter2-x)",
		"SET fs.secret key = hunter2",
		"SET fs.secret hunter2 = `x`",
		"SET VAR token 'hunter2'",
	} {
		if _, err := Statement(sql, Options{}); assert.NotNil(t, err, sql) {
			assert.NotContains(t, strings.ToLower(fmt.Sprintf("%+v", *err)), "hunter2", sql)
		}
	}
}
