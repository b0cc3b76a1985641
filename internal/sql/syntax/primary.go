package syntax

import (
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

func (b *builder) primary(n node) ast.Expr {
	at, first := span(n), n.First()
	switch n.Kind() {
	case gen.Numeric:
		return b.literal(at, ast.Number, b.source(at))
	case gen.Textual:
		return b.textExpr(first)
	case gen.Duration:
		return b.interval(first)
	case gen.Typed:
		return b.typedLiteral(first)
	case gen.Everything:
		return b.star(at, nil, first)
	case gen.Parenthesized:
		return b.parenthesized(n)
	case gen.ScalarSubquery:
		return b.scalarSubquery(first)
	case gen.Exists:
		return b.op(at, "EXISTS", &ast.Subquery{Span: through(int(n.Token(1).Start), n), Query: b.query(first)})
	case gen.Conditional:
		return b.caseExpression(first)
	case gen.ComputedCall:
		name := b.computedName(ast.Span{Start: at.Start, End: int(n.Last().Token(-1).End)}, b.expression(first))
		return b.call(name, n.Last())
	case gen.Cast:
		return &ast.Cast{Span: at, X: b.expression(first), Type: b.dataType(n.Last()), Try: lead(n) == gen.TRY_CAST}
	case gen.Struct:
		return &ast.Struct{Span: at, Items: b.items(first)}
	case gen.FirstOrLast:
		return &ast.Op{Span: at, Op: verb(n), Modifier: "IGNORE NULLS", Args: b.expressions(n)}
	case gen.Extract:
		field := b.literal(span(first), ast.String, b.ident(first).Text)
		return &ast.Call{Span: at, Name: plainName(tokenSpan(n.Token(0)), "extract"), Syntax: true, Args: []ast.Expr{field, b.value(n.Last())}}
	}
	op := &ast.Op{Span: at, Op: verb(n), Args: each(n.Children(), b.value)}
	if n.Has(gen.LEADING) || n.Has(gen.TRAILING) {
		op.Modifier = gen.TokenNames[n.Token(2).Type]
	}
	return op
}

func (b *builder) parenthesized(n node) ast.Expr {
	items := n.First()
	if !items.Present() && !b.inGrouping {
		panic(b.unexpected(n.Token(1), "an expression"))
	}
	if items.Len() != 1 {
		return &ast.Struct{Span: span(n), Items: b.items(items)}
	}
	if item := items.First(); item.Len() > 1 {
		panic(b.unexpected(n.Tokens()[len(n.Tokens())-1], `"," after an alias in parentheses`))
	}
	return b.expression(items.First().First())
}

func (b *builder) subquery(n node) *ast.Subquery {
	return &ast.Subquery{Span: span(n), Query: b.query(n.Last())}
}

// scalarSubquery reads (SELECT a, b) as Spark does: as a row whose first item is a column called SELECT.
func (b *builder) scalarSubquery(n node) ast.Expr {
	subquery := b.subquery(n)
	subquery.Scalar = true
	query, ok := subquery.Query.(*ast.Select)
	if !ok || b.EnforceReserved || n.Token(3).Type != gen.COMMA {
		return subquery
	}
	hasClauses := query.From != nil || query.Where != nil || query.GroupBy != nil || query.Having != nil
	alias, isName := query.Items[0].Expr.(*ast.Ref)
	if hasClauses || !isName || len(query.Items) < 2 {
		return subquery
	}
	keyword := &ast.Ref{Name: plainName(tokenSpan(n.Token(1)), b.tokenText(n.Token(1)))}
	query.Items[0] = ast.Item{Expr: keyword, Aliases: []ast.Ident{{Span: alias.Span, Text: alias.Parts.Last()}}}
	return &ast.Struct{Span: subquery.Span, Items: query.Items}
}

func (b *builder) caseExpression(n node) ast.Expr {
	count := n.Count(gen.When)
	e := &ast.Case{Span: span(n), Tests: b.exprs.Take(count)[:0], Results: b.exprs.Take(count)[:0]}
	for child := range n.Children() {
		switch {
		case child.Kind() == gen.When:
			e.Tests, e.Results = append(e.Tests, b.expression(child.First())), append(e.Results, b.expression(child.Last()))
		case child == n.First():
			e.Operand = b.expression(child)
		default:
			e.Else = b.expression(child)
		}
	}
	return e
}

func (b *builder) items(n node) []ast.Item {
	if !n.Present() {
		return nil
	}
	items := b.selected.Take(n.Len())[:0]
	for item := range n.Children() {
		items = append(items, b.item(item))
	}
	return items
}

// item builds an expression and what follows it: an alias, a list of them, or nothing.
func (b *builder) item(n node) ast.Item {
	item := ast.Item{Expr: b.expression(n.First())}
	switch alias := n.After(n.First()); alias.Kind() {
	case gen.Identifier:
		item.Aliases = b.idents.Take(1)
		item.Aliases[0] = b.ident(alias)
	case gen.IdentifierList, gen.Alias:
		item.Aliases = b.identList(alias)
	}
	return item
}
