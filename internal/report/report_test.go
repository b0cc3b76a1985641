package report_test

import (
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

func printed(write func(*report.Printer)) string {
	var out strings.Builder
	write(report.NewPrinter(&out, false))
	return out.String()
}

func statement(sql string, result resolve.Result) *workspace.Statement {
	result.SQL = sql
	return &workspace.Statement{File: "q.sql", Text: sql, Result: &result, Locate: func(offset int) diag.Position {
		return diag.Position{Line: 3, Column: 1 + utf8.RuneCountInString(sql[:offset])}
	}}
}

func spanOf(sql, part string) resolve.Span {
	start := strings.Index(sql, part)
	return resolve.Span{Start: start, End: start + len(part)}
}

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"größe 表 \ufffd \\n":   "größe 表 \ufffd \\n",
		"a\x1b]0;title\x07":    `a\x1b]0;title\a`,
		"a\r\n\tb\x7f":         `a\r\n\tb\x7f`,
		"\u009b2J\u202e\u2028": `\u009b2J\u202e\u2028`,
		"bad\xff\x9b":          `bad\xff\x9b`,
	} {
		assert.Equal(t, want, phrase.Escape(text))
	}
}

func TestPosition(t *testing.T) {
	assert.Equal(t, "n.ipynb:cell 4:3:8", diag.Position{Cell: 4, Line: 3, Column: 8}.In("n.ipynb"))
	assert.Equal(t, "log.jsonl:7", diag.Position{Line: 7}.In("log.jsonl"))
	assert.Equal(t, "1:2", diag.Position{Line: 1, Column: 2}.In(""))
}

func TestTableAllowsForWideText(t *testing.T) {
	rows := [][]*string{{new("売上"), new("two\nlines")}, {new("e\u0301🙂"), nil}, {new("\x1b"), new("")}}
	assert.Equal(t, `names  note
-----  -----
売上   two
       lines
e`+"\u0301"+`🙂    NULL
\x1b
`, printed(func(p *report.Printer) { p.Table("", []string{"names", "note"}, rows) }))
}

func TestCaretAllowsForTabsAndWideText(t *testing.T) {
	sql := "SELECT 1,\r\n\t'表', 売上 FROM t\r\nWHERE x"
	d := statement(sql, resolve.Result{}).Diagnostic(diag.Error, "CODE", "no such\ncolumn", "try this", spanOf(sql, "売上"))
	assert.Equal(t, `q.sql:3:18: error: no such\ncolumn [CODE]
  3 |     '表', 売上 FROM t
    |           ^^^^
  hint: try this
`, printed(func(p *report.Printer) { p.Diagnostic(d) }))
}

func TestExcerpt(t *testing.T) {
	excerpt := func(sql string, span resolve.Span) diag.Excerpt {
		return diag.ExcerptOf(&resolve.Result{SQL: sql}, span)
	}
	assert.Equal(t, diag.Excerpt{Before: "a ", Marked: "b"}, excerpt("a b\nc d", resolve.Span{Start: 2, End: 5}), "over two lines")
	assert.Equal(t, diag.Excerpt{Before: "a b"}, excerpt("a b", resolve.Span{Start: 9, End: 2}), "past the end")

	huge := strings.Repeat("é", 1<<20)
	clipped := excerpt(huge+" x "+huge, spanOf(huge+" x ", "x"))
	assert.Regexp(t, `^\.\.\.é{30,50} \|x\| é{20,40}\.\.\.$`, clipped.Before+"|"+clipped.Marked+"|"+clipped.After)
}

func TestOnlyMaskedSQLIsShown(t *testing.T) {
	s := statement("SET password = *******", resolve.Result{Errors: []*resolve.Error{{Message: "bad"}}})
	s.Text = "SET password = hunter2"
	var out strings.Builder
	p := report.NewPrinter(&out, false)
	p.Heading(s.Place(0), s.Result.SQL)
	p.Diagnostics(s)
	require.NoError(t, report.NewEncoder(&out).Encode(report.Record(s, true)))
	assert.Equal(t, 3, strings.Count(out.String(), "password = *******"))
	assert.NotContains(t, out.String(), "hunter2")
}

func TestHugeStatementsPrintLittle(t *testing.T) {
	huge := strings.Repeat("x", 1<<20)
	result := resolve.Result{Bindings: []resolve.Binding{{Kind: resolve.Table, Ref: huge, Target: path.Name{huge}}}}
	for range 1000 {
		result.Errors = append(result.Errors, &resolve.Error{Message: huge, Span: resolve.Span{End: len(huge)}})
	}
	s := statement(huge, result)
	s.Locate = func(int) diag.Position { return diag.Position{Line: 1} }
	out := printed(func(p *report.Printer) {
		p.Heading(s.Place(0), s.Result.SQL)
		p.Result(s.Result, report.Detail{})
		p.Diagnostics(s)
	})
	assert.Less(t, len(out), 64<<10)
	assert.Contains(t, out, "and 980 more")
}

func TestUncheckedNamesGiveTheirReason(t *testing.T) {
	result := &resolve.Result{Bindings: []resolve.Binding{
		{Kind: resolve.Table, Role: resolve.Write, Status: resolve.Unchecked, Ref: "crm.t", Unchecked: resolve.UnknownCatalog},
	}}
	assert.Equal(t, "  crm.t  write table  (unchecked: its catalog is not connected)\n",
		printed(func(p *report.Printer) { p.Result(result, report.Detail{}) }))
}

func example() *workspace.Statement {
	sql := "SELECT tax(é) < 1 FROM recent"
	return statement(sql, resolve.Result{
		Columns: []resolve.OutputColumn{{Name: "c"}},
		Rows:    [][]*string{{nil}},
		Bindings: []resolve.Binding{
			{
				Kind: resolve.Function, Role: resolve.Read, Status: resolve.Bound, Ref: "tax", Span: spanOf(sql, "tax"), Target: path.Name{"c", "s", "tax"},
				Search: &resolve.Search{Rule: "first", Candidates: []resolve.Candidate{{Name: path.Name{"c", "s", "tax"}, Outcome: resolve.Won}}},
			},
			{
				Kind: resolve.Table, Role: resolve.Read, Status: resolve.Unchecked, Ref: "orders", Span: spanOf(sql, "recent"),
				Via: []path.Name{{"system", "session", "recent"}}, Unchecked: resolve.UnknownSchema,
			},
		},
		Errors:   []*resolve.Error{{Condition: "C", SQLState: "42", Params: map[string]string{"k": "v"}, Message: "m", Hint: "h"}},
		Warnings: []resolve.Warning{{Code: "w", Message: "m", Span: spanOf(sql, "<")}},
	})
}

func TestRecord(t *testing.T) {
	var out strings.Builder
	require.NoError(t, report.NewEncoder(&out).Encode(report.Record(example(), true)))
	assert.Equal(t, 1, strings.Count(out.String(), "\n"))
	assert.Contains(t, out.String(), "(é) < 1")
	assert.JSONEq(t, `{"type": "statement", "file": "q.sql", "line": 3, "column": 1, "sql": "SELECT tax(é) < 1 FROM recent",
		"columns": ["c"], "rows": [[null]], "unchecked": ["at-fault", "unknown-schema"],
		"bindings": [
			{"kind": "function", "role": "read", "status": "bound", "ref": "tax", "line": 3, "column": 8, "target": "c.s.tax",
			 "candidates": [{"name": "c.s.tax", "outcome": "won"}], "rule": "first"},
			{"kind": "table", "role": "read", "status": "unchecked", "ref": "orders", "line": 3, "column": 24,
			 "via": ["system.session.recent"], "reason": "unknown-schema"}],
		"errors": [{"condition": "C", "sqlstate": "42", "params": {"k": "v"}, "message": "m", "hint": "h", "line": 3, "column": 1}],
		"warnings": [{"code": "w", "message": "m", "line": 3, "column": 15}]}`, out.String())
	assert.Empty(t, report.Record(example(), false).Bindings[0].Candidates)
}

func BenchmarkRecord(b *testing.B) {
	s, encoder := example(), report.NewEncoder(io.Discard)
	for b.Loop() {
		_ = encoder.Encode(report.Record(s, false))
	}
}
