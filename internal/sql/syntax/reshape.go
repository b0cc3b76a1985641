package syntax

import (
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

func (b *builder) pivot(input ast.Relation, at ast.Span, n node) ast.Relation {
	pivot := &ast.Pivot{Span: at, Input: input, Aggregates: b.items(n.First()), Values: each(n.All(gen.PivotValue), b.item)}
	pivot.For = b.identRefs(n.After(n.First()))
	return pivot
}

func (b *builder) unpivot(input ast.Relation, at ast.Span, n node) ast.Relation {
	values := n.After(n.First())
	unpivot := &ast.Unpivot{Span: at, Input: input, Values: b.identList(values), Name: b.ident(n.After(values)), IncludeNulls: n.Has(gen.INCLUDE)}
	for group := range n.All(gen.UnpivotGroup) {
		unpivot.Groups = append(unpivot.Groups, b.nameRefs(group))
		unpivot.Aliases = append(unpivot.Aliases, b.ident(group.Child(gen.Alias).First()))
	}
	return unpivot
}

// binBy builds BIN BY, which reads some columns and adds three.
func (b *builder) binBy(input ast.Relation, at ast.Span, n node) ast.Relation {
	columns := append(b.nameRefs(n.First()), b.nameRefs(n.After(n.First()))...)
	columns = append(b.appendExpressions(columns, n), b.nameRefs(n.Child(gen.DottedNames))...)
	extend := &ast.Extend{Span: at, Input: &ast.Filter{Span: at, Input: input, Exprs: columns, Wording: b.wording(n)}}
	for _, keyword := range [...]descent.TokenType{gen.BIN_START, gen.BIN_END, gen.BIN_DISTRIBUTE_RATIO} {
		name := ast.Ident{Span: tokenSpan(n.Token(0)), Text: strings.ToLower(gen.TokenNames[keyword])}
		for alias := range n.All(gen.Identifier) {
			if alias.Token(-2).Type == keyword {
				name = b.ident(alias)
			}
		}
		extend.Items = append(extend.Items, ast.Item{Expr: b.op(name.Span, "BIN BY"), Aliases: []ast.Ident{name}})
	}
	return extend
}

// unnest builds UNNEST, which is never looked up, as a SELECT with the same names: an element of each array.
func (b *builder) unnest(n node) ast.Relation {
	query, keyword := &ast.Select{Span: span(n)}, tokenSpan(n.Token(0))
	position, arrays := b.op(keyword, "UNNEST"), b.expressions(n.First())
	for i, array := range arrays {
		name := ast.Ident{Span: keyword, Text: "col"}
		if len(arrays) > 1 {
			name.Text += strconv.Itoa(i)
		}
		query.Items = append(query.Items, ast.Item{Expr: &ast.Index{Span: array.Pos(), X: array, Index: position}, Aliases: []ast.Ident{name}})
	}
	if n.Has(gen.ORDINALITY) {
		ordinality := &ast.Cast{Span: keyword, X: position, Type: simpleType("int")}
		query.Items = append(query.Items, ast.Item{Expr: ordinality, Aliases: []ast.Ident{{Span: keyword, Text: "ordinality"}}})
	}
	return query
}

// jsonTable likewise builds JSON_TABLE as a SELECT, whose first column reads the document.
func (b *builder) jsonTable(n node) ast.Relation {
	query, value := &ast.Select{Span: span(n)}, b.expression(n.First())
	query.From = &ast.Filter{Span: span(n), Wording: b.wording(n, gen.Expression)}
	for column := range n.All(gen.JsonColumn) {
		cast := &ast.Cast{Span: span(column), X: b.op(span(column), "JSON_TABLE", value), Type: b.typeIn(column)}
		if column.Has(gen.ORDINALITY) {
			cast.Type = simpleType("bigint")
		}
		query.Items = append(query.Items, ast.Item{Expr: cast, Aliases: []ast.Ident{b.ident(column.First())}})
		value = b.literal(span(column), ast.Null, "")
	}
	return query
}
