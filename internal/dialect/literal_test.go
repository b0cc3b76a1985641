package dialect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
)

// Each case is SELECT literal, typeof(literal). None is a double such as 1e23,
// whose name depends on the version of Java.
func TestLiteralsAsRecorded(t *testing.T) {
	for _, c := range readRecording(t, "testdata/literals.jsonl") {
		statement, err := syntax.Statement(c.SQL, syntax.Options{})
		require.Nil(t, err, c.SQL)
		literal := statement.(*ast.Query).Body.(*ast.Select).Items[0].Expr.(*ast.Literal)
		assert.Equal(t, *c.Columns[0], LiteralName(literal), c.SQL)
		assert.Equal(t, c.Rows[0][1], LiteralType(literal).String(), c.SQL)
	}
}

func TestCommonLiteralTypesDoNotAllocate(t *testing.T) {
	for _, l := range []*ast.Literal{
		{Kind: ast.Number, Value: "42"},
		{Kind: ast.Number, Value: "1e3"},
		{Kind: ast.String, Value: "a"},
		{Kind: ast.Typed, Value: "2020-01-01", Words: []string{"DATE"}},
	} {
		assert.Zero(t, testing.AllocsPerRun(10, func() { LiteralType(l) }), l.Value)
	}
}

// Typed literals hold any text, which must neither panic nor swell.
func FuzzLiteral(f *testing.F) {
	for _, seed := range []string{"", "-", "1e99999BD", "1e32000BD", "1 day", "- 1", "1-2", "9999999-99-99 99:99+99", "today"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		literals := []*ast.Literal{
			{Kind: ast.Number, Value: "1" + text},
			{Kind: ast.Interval, Words: []string{text}},
			{Kind: ast.Interval, Words: []string{text, "SECOND"}},
			{Kind: ast.Interval, Words: []string{text, "DAY", "TO", "MINUTE"}},
		}
		for keyword := range strings.FieldsSeq("X DATE TIME TIMESTAMP TIMESTAMP_NTZ INTERVAL") {
			literals = append(literals, &ast.Literal{Kind: ast.Typed, Value: text, Words: []string{keyword}})
		}
		for _, l := range literals {
			assert.Less(t, len(LiteralName(l))+len(LiteralType(l).String()), 3*len(text)+100)
		}
	})
}
