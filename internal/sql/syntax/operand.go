package syntax

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

func (b *builder) operand(n node) ast.Expr {
	head := n.First()
	signs, next := head.Offset(n), n.After(head)
	height := b.height
	if signs > 0 || next.Present() {
		b.climb(n, signs+n.Len())
	}
	start := span(head).Start
	var e ast.Expr
	switch {
	case head.Kind() == gen.Numeric && signs > 0 && head.Token(-1).Type == gen.DASH:
		signs, start = signs-1, int(head.Token(-1).Start)
		e = b.literal(through(start, head), ast.Number, "-"+b.source(span(head)))
	case head.Kind() != gen.Reference:
		e = b.primary(head)
	case next.Kind() == gen.Star:
		qualifier := b.dottedName(head)
		e, next = b.star(through(start, next), &qualifier, next), node{}
	case next.Kind() == gen.Call:
		e, next = b.namedCall(head, next), n.After(next)
	default:
		e = b.reference(head)
	}
	for ; next.Present(); next = n.After(next) {
		e = b.postfix(e, through(start, next), next)
	}
	for i := signs - 1; i >= 0; i-- {
		e = b.op(through(int(n.Token(i).Start), n), b.tokenText(n.Token(i)), e)
	}
	b.height = height
	return e
}

func (b *builder) reference(n node) ast.Expr {
	tokens := n.Tokens()
	if len(tokens) == 1 {
		if literal := b.wordLiteral(tokens[0]); literal != nil {
			return literal
		}
	} else if n.Len() > 1 && slices.ContainsFunc(tokens, func(t descent.Token) bool { return t.Type == gen.LITERAL_IDENTIFIER }) {
		return b.indirectReference(n)
	}
	return b.refs.Add(ast.Ref{Name: b.dottedName(n)})
}

// indirectReference builds a dotted name with IDENTIFIER('...') in it. Spark takes that for a call, so
// it names a column only if it comes first, and the parts after it are fields.
func (b *builder) indirectReference(n node) ast.Expr {
	height := b.climb(n, n.Len())
	defer func() { b.height = height }()
	name := ast.Name{Span: span(n)}
	var e ast.Expr
	for part := range n.Children() {
		at := through(name.Start, part)
		switch {
		case e != nil:
			e = b.field(e, at, part)
		case lead(part) != gen.LITERAL_IDENTIFIER:
			b.appendParts(&name, part)
		case len(name.Parts) == 0:
			e = &ast.Ref{Name: b.computedName(at, b.textExpr(part.First().First()))}
		default:
			name.End, name.Parts = int(part.Token(0).End), append(name.Parts, b.tokenText(part.Token(0)))
			e = &ast.Call{Span: at, Name: name, Args: []ast.Expr{b.textExpr(part.First().First())}}
		}
	}
	return e
}

func (b *builder) field(x ast.Expr, at ast.Span, identifier node) ast.Expr {
	var name ast.Name
	b.appendParts(&name, identifier)
	for _, part := range name.Parts {
		x = &ast.Field{Span: at, X: x, Name: ast.Ident{Span: span(identifier), Text: part}}
	}
	return x
}

func (b *builder) postfix(x ast.Expr, at ast.Span, n node) ast.Expr {
	// The fields and indexes after a JSON path belong to it. Its Args are the document, then each step as a string.
	isStep, afterParenthesis := n.Kind() == gen.Field || n.Kind() == gen.Index, n.Token(-1).Type == gen.RIGHT_PAREN
	if json, ok := x.(*ast.Op); ok && json.Op == ":" && isStep && !afterParenthesis {
		json.Span, json.Args = at, append(json.Args, b.jsonStep(n))
		return json
	}
	switch n.Kind() {
	case gen.Field:
		return b.field(x, at, n.First())
	case gen.Index:
		return &ast.Index{Span: at, X: x, Index: b.value(n.First())}
	case gen.PostfixCast:
		return &ast.Cast{Span: at, X: x, Type: b.dataType(n.Last()), Try: lead(n) == gen.TRY_COLONS}
	case gen.JsonPath:
		return b.op(at, ":", x, b.jsonStep(n))
	}
	return &ast.Op{Span: at, Op: "COLLATE", Modifier: strings.ToUpper(b.dottedName(n.First()).Parts.String()), Args: []ast.Expr{x}}
}

func (b *builder) jsonStep(n node) ast.Expr {
	step := n.First()
	switch {
	case step.Kind() == gen.Identifier:
		return b.literal(span(step), ast.String, b.ident(step).Text)
	case lead(step) == gen.STRING_LITERAL:
		return b.literal(span(step), ast.String, b.stringValue(step))
	}
	return b.literal(span(step), ast.Number, b.source(span(step)))
}

func (b *builder) star(at ast.Span, qualifier *ast.Name, n node) *ast.Star {
	return &ast.Star{Span: at, Qualifier: qualifier, Except: b.dottedNames(n.Child(gen.DottedNames))}
}
