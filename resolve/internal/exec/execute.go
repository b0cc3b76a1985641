package exec

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
	"sqlpath.example/sqlpath.git/resolve/internal/bind"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// maxExecuted bounds the EXECUTE IMMEDIATEs of one statement, which can multiply each other.
const maxExecuted = 10_000

// argument is one item of a USING list.
type argument struct {
	name string
	bind.Value
}

// execute runs the text of EXECUTE IMMEDIATE, which sees the session but no script's locals (rule V9).
func (x executor) execute(node *ast.Execute) {
	at := node.SQL.Pos()
	text := x.b.Expr(node.SQL)
	arguments := make([]argument, len(node.Using))
	for i, item := range node.Using {
		arguments[i].Value = x.b.Expr(item.Expr)
		if ref, ok := item.Expr.(*ast.Ref); ok {
			arguments[i].name = ref.Parts.Last()
		}
		if len(item.Aliases) > 0 {
			arguments[i].name = item.Aliases[0].Text
		}
	}
	targets := x.assignees(node.Into, true)
	var result bind.Output
	x.executed++
	switch {
	case x.failed():
		return
	case x.executed > maxExecuted:
		x.b.Report(bind.Running, at, fault.Limit(at, "the EXECUTE IMMEDIATEs of one statement", maxExecuted))
	case text.Is == state.Known && x.executeText(x.fillMarkers(text.Text, arguments), at):
		if x.result != nil {
			result = *x.result
		}
	default:
		x.b.Note(model.Table, model.Read, &ast.Name{Span: at}, &lookup.Result{Status: lookup.Unknown, Reason: model.DynamicName})
	}
	if len(targets) > 0 {
		x.assignRow(targets, result, node.Span)
		x.Columns, x.Rows = nil, nil
	}
}

// executeText runs a statement, and reports whether it could be read.
func (x executor) executeText(sql string, at ast.Span) bool {
	p := Prepared{Text: subst.Text{SQL: sql}.Masked(x.loader.Context), arena: new(syntax.Arena)}
	p.parse(x.settings().SyntaxUntil(x.loader.Context))
	var allowed bool
	x.b, allowed = x.b.Immediate(p.source(), at)
	switch {
	case !allowed:
	case p.err != nil:
		x.b.Report(bind.Running, at, p.err)
	case p.statement != nil:
		x.statement(p.statement)
	}
	return p.err != nil || p.statement != nil
}

// fillMarkers writes the known arguments in place of their markers, as Spark does before it parses.
func (x executor) fillMarkers(sql string, arguments []argument) string {
	if len(arguments) == 0 {
		return sql
	}
	var filled strings.Builder
	done := 0
	for position, marker := range syntax.Markers(sql, x.settings().SyntaxUntil(x.loader.Context)) {
		var given *argument
		for i := range arguments {
			if marker.Name == "" && i == position || marker.Name != "" && arguments[i].name == marker.Name {
				given = &arguments[i]
			}
		}
		if given == nil || given.Is != state.Known || filled.Len() > x.State.Limits.StatementBytes {
			continue
		}
		filled.WriteString(sql[done:marker.Start] + literal(given.Value))
		done = marker.End
	}
	return filled.String() + sql[done:]
}

func literal(v bind.Value) string {
	if v.Type != nil && (v.Type.Name == "int" || v.Type.Name == "bigint") {
		return v.Text
	}
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(v.Text) + "'"
}
