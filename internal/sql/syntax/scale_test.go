package syntax

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// grow repeats the parts of a shape that stand between braces.
func grow(shape string, n int) string {
	var sql strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(shape, "}", "{"), "{") {
		sql.WriteString(strings.Repeat(part, 1+i%2*(n-1)))
	}
	return sql.String()
}

func lookaheadPerToken(t *testing.T, sql string) float64 {
	b := acquire(sql, Options{})
	defer b.release(nil)
	b.scan()
	_, failure := b.tryParse(gen.SingleStatement)
	require.Nil(t, failure, "%.80s", sql)
	return float64(b.parser.Lookahead()) / float64(len(b.tokens))
}

// A decision that reads a whole list or nest before it chooses makes parsing quadratic. That shows here as
// lookahead that grows with the input, whatever the machine is doing.
func TestLookaheadStaysShort(t *testing.T) {
	for _, shape := range []string{
		"SELECT {(}a{)}", "SELECT {(SELECT }1{)}", "SELECT {(SELECT a, (}1{) FROM t)}", "{(}SELECT 1{)}", "SELECT {(}SELECT 1{)}",
		"{SELECT a FROM (}SELECT 1{) s}", "SELECT * FROM {(}t{)}", "SELECT * FROM {(}SELECT 1{) UNION SELECT 1}",
		"SELECT 1 {WHERE EXISTS (SELECT 1 }{)}", "SELECT 1 {WHERE a IN (SELECT a FROM t }{)}", "{WITH c AS (}SELECT 1{) SELECT 1}",
		"SELECT 1 {FROM t, LATERAL (SELECT 1 }{)}", "SELECT {NOT (}a{)}", "SELECT {CASE WHEN (}a{) THEN 1 END}",
		"SELECT {CASE WHEN a THEN 1 ELSE }0{ END}", "SELECT {CASE a WHEN 1 THEN }0{ END}", "SELECT {f(a, }0{)}",
		"SELECT {CAST(}a{ AS INT)}", "SELECT {trim(}a{)}", "SELECT {substr(}a{ FROM 1)}", "SELECT {struct(}a{)}", "SELECT {first(}a{)}",
		"SELECT {(map(1, }a{))}", "SELECT {transform(a, x -> }x{)}", "SELECT {f(DISTINCT (}a{))}", "SELECT CAST(a AS {ARRAY<}INT{>})",
		"SELECT {sum(a), }1", "SELECT {NOT a, }1", "SELECT {a + INTERVAL '1' DAY, }1", "SELECT {t.a.b, }1", "SELECT {j:a.b, }1",
		"SELECT {a::INT, }1", "SELECT {a COLLATE b, }1", "SELECT {a LIKE ANY ('b'), }1", "SELECT {:p, }1", "SELECT DISTINCT {a, }1",
		"SELECT a{.b}", "SELECT {a AND b OR }c", "SELECT f() OVER (PARTITION BY {a, }b)", "SELECT 1 {UNION SELECT 1 }",
		"SELECT * FROM VALUES {f(a), }1", "INSERT INTO t VALUES {(a, b), }1", "SELECT 1 FROM t {JOIN u ON (a) }",
		"SELECT 1 FROM t {LATERAL VIEW f(a) v AS x }", "FROM t {|> ORDER BY a |> LIMIT 1 }", "SELECT 1 GROUP BY {ROLLUP (a), }b",
		"CREATE TABLE s.t ({a STRUCT<b: INT> COMMENT 'c', }z INT)", "BEGIN {WHILE a DO IF (b) THEN }SELECT 1;{ END IF; END WHILE;} END",
	} {
		assert.Less(t, lookaheadPerToken(t, grow(shape, 200)), 6.0, shape)
	}
	for _, sql := range tpcDS(t) {
		assert.Less(t, lookaheadPerToken(t, sql), 3.0, sql)
	}
}

func TestLimits(t *testing.T) {
	for shape, limit := range map[string]int{
		"SELECT {(}a{)}": defaultMaxNesting, "SELECT {a[}0{]}": defaultMaxNesting, "SELECT {CASE WHEN a THEN }0{ END}": defaultMaxNesting,
		"SELECT CAST(a AS {ARRAY<}INT{>})": defaultMaxNesting, "BEGIN {BEGIN }{END; }END": defaultMaxNesting, "{EXPLAIN }SELECT 1": defaultMaxNesting,
		"SELECT {x -> }1": defaultMaxNesting,
		"SELECT {a + }1":  maxHeight, "SELECT {NOT }a": maxHeight, "SELECT {~}a": maxHeight, "SELECT a{[0]}": maxHeight, "FROM t{, t}": maxHeight,
		"FROM t{ JOIN t}": maxHeight, "FROM t{ |> AS x}": maxHeight, "TABLE t{ UNION TABLE t EXCEPT TABLE t}": maxHeight / 2,
	} {
		mustParse(t, grow(shape, min(limit-2, 10_000)), Options{})
		if _, err := Statement(grow(shape, limit+1), Options{}); assert.NotNil(t, err, shape) {
			assert.Equal(t, "SQLPATH_LIMIT_EXCEEDED", err.Condition, shape)
		}
	}
}

func TestNestingIsLimitedDuringLookahead(t *testing.T) {
	_, err := Statement(grow("SELECT a::{ARRAY<}INT{>}", 100_000), Options{})
	require.NotNil(t, err)
	assert.Equal(t, "SQLPATH_LIMIT_EXCEEDED", err.Condition)
}

func TestFlatListsHaveNoLimit(t *testing.T) {
	for _, shape := range []string{"SELECT {a OR }b", "{TABLE t UNION ALL }TABLE t"} {
		mustParse(t, grow(shape, maxHeight+1), Options{})
	}
}
