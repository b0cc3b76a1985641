package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
)

const manyRows = 5000

// longValues returns numbered rows, with one in the middle that is given.
func longValues(middle string) string {
	rows := make([]string, manyRows)
	for i := range rows {
		rows[i] = fmt.Sprintf("(%d, f(a))", i)
	}
	rows[manyRows/2] = middle
	return "VALUES " + strings.Join(rows, ", ")
}

func TestBatchesGiveEveryRowInItsPlace(t *testing.T) {
	for _, start := range []string{"", "FROM ", "INSERT INTO t "} {
		sql := start + longValues(fmt.Sprintf("(%d, f(a))", manyRows/2))
		values, count := collect[*ast.Values](mustParse(t, sql, Options{}))[0], 0
		require.Greater(t, len(values.Batches), 1)
		for i, row := range values.Rows() {
			require.Equal(t, fmt.Sprintf("Struct{Items:[%d Call{Name:f Args:[a]}]}", i), dump(row))
			require.Equal(t, fmt.Sprintf("(%d, f(a))", count), sql[row.Pos().Start:row.Pos().End])
			count++
		}
		assert.Equal(t, manyRows, count)
	}
}

func TestFaultsInABatchAreTheStatements(t *testing.T) {
	for marked, want := range map[string]string{
		"(1, «)»": "PARSE_SYNTAX_ERROR", "a«?::»INT": "PARSE_SYNTAX_ERROR", "a::«text»": "UNSUPPORTED_DATATYPE",
	} {
		condition, _ := failure(t, longValues(marked))
		assert.Equal(t, want, condition, marked)
	}
}

func TestBatchesKeepTheirMarkers(t *testing.T) {
	assert.Len(t, Markers(longValues(":p"), Options{}), 1)
}

// Otherwise each level would be parsed again for every level around it.
func TestBatchesDoNotNest(t *testing.T) {
	outer := collect[*ast.Values](mustParse(t, longValues("(FROM "+longValues("1")+")"), Options{}))[0]
	var inner []*ast.Values
	for _, row := range outer.Rows() {
		inner = append(inner, collect[*ast.Values](row)...)
	}
	require.Len(t, inner, 1)
	assert.Len(t, inner[0].Tail, manyRows-1)
}

func TestNodesAreLimited(t *testing.T) {
	_, err := Statement(grow("SELECT {a,}a", 1_500_000), Options{})
	require.NotNil(t, err)
	assert.Equal(t, "the nodes of a statement's parse tree", err.Params["limit"])
}
