package syntax

import (
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/internal/sql/poll"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
)

// AppendParts appends the place of each part of the dotted name at a span of
// sql. It appends nothing if that is no plain name, such as IDENTIFIER('a.b').
func AppendParts(parts []ast.Span, sql string, name ast.Span) []ast.Span {
	given, start := len(parts), name.Start
	for i := name.Start; i < name.End; i++ {
		switch c := sql[i]; {
		case c == '.':
			parts, start = append(parts, ast.Span{Start: start, End: i}), i+1
		case !scan.IsWordByte(c):
			return append(parts[:given], scanParts(sql, name)...)
		}
	}
	if start == name.End {
		return parts[:given]
	}
	return append(parts, ast.Span{Start: start, End: name.End})
}

// scanParts serves a name with quotes, spaces or comments in it.
func scanParts(sql string, name ast.Span) (parts []ast.Span) {
	for _, token := range scan.Plain(sql[name.Start:name.End], poll.Poller{}) {
		switch token.Type {
		case gen.LEFT_PAREN:
			return nil
		case gen.DOT, gen.EOF:
		default:
			parts = append(parts, ast.Span{Start: name.Start + int(token.Start), End: name.Start + int(token.End)})
		}
	}
	return parts
}
