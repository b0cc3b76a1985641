package syntax

import (
	"strconv"

	"sqlpath.example/sqlpath.git/internal/ast"
	"sqlpath.example/sqlpath.git/internal/syntax/gen"
)

// from returns nil for an absent node.
func (b *builder) from(n node) ast.Relation {
	if !n.Present() {
		return nil
	}
	links := n.Len()
	for relation := range n.All(gen.Relation) {
		links += relation.Len() - 1
	}
	height := b.climb(n, links)
	var from ast.Relation
	for relation := range n.All(gen.Relation) {
		from = b.relation(from, span(n.First()).Start, relation)
	}
	switch last := n.Last(); last.Kind() {
	case gen.Pivot:
		panic(lateralPivot.at(span(last)))
	case gen.Unpivot:
		panic(lateralUnpivot.at(span(last)))
	}
	from = b.lateralViews(from, n)
	b.height = height
	return from
}

// relation joins an item of FROM to those before it, if any, which began at start.
func (b *builder) relation(left ast.Relation, start int, n node) ast.Relation {
	source := n.First()
	relation, lateral := b.tableSource(source), source.Offset(n) > 0
	if lateral {
		checkLateral(source)
	}
	if left != nil || lateral {
		relation = b.joins.add(ast.Join{Span: through(start, source), Left: left, Right: relation, Lateral: lateral})
	}
	for extension := range n.All(gen.Extension) {
		relation = b.extension(relation, start, extension.First())
	}
	return relation
}

func checkLateral(source node) {
	switch source.Kind() {
	case gen.QuerySource, gen.CallSource, gen.UnnestSource, gen.JsonTableSource:
	case gen.NestedSource:
		if inner := source.First(); inner.Len() == 1 && (inner.First().Kind() == gen.QuerySource || inner.First().Kind() == gen.NestedSource) {
			return
		}
		fallthrough
	default:
		panic(lateralTable.at(span(source)))
	}
}

func (b *builder) extension(input ast.Relation, start int, n node) ast.Relation {
	at := through(start, n)
	switch n.Kind() {
	case gen.Join:
		return b.join(input, at, n)
	case gen.Pivot:
		input = b.pivot(input, at, n)
	case gen.Unpivot:
		input = b.unpivot(input, at, n)
	default:
		columns := append(each(n.All(gen.DottedName), func(name node) ast.Expr { return &ast.Ref{Name: b.dottedName(name)} }), b.nameRefs(n.Child(gen.DottedNames))...)
		input = &ast.Reshaped{Span: at, Input: input, Exprs: b.appendExpressions(columns, n)}
	}
	if alias := n.Child(gen.Alias); alias.Present() {
		return &ast.Aliased{Span: at, Input: input, Alias: b.ident(alias.First())}
	}
	return input
}

func (b *builder) join(left ast.Relation, at ast.Span, n node) ast.Relation {
	kind, source := n.First(), n.After(n.First())
	condition := n.Child(gen.JoinCondition)
	join := b.joins.add(ast.Join{
		Span: at, Kind: joinKind(kind), Left: left, Right: b.tableSource(source),
		Lateral: n.Has(gen.LATERAL), Natural: n.Has(gen.NATURAL), Using: b.identList(condition.Child(gen.IdentifierList)),
	})
	for _, holder := range [...]node{n, condition, n.Child(gen.Nearest)} {
		join.On = b.appendExpressions(join.On, holder)
	}
	if join.Natural && kind.Has(gen.CROSS) {
		panic(mixedJoinKinds.at(span(n), "NATURAL", "CROSS"))
	}
	if !join.Lateral {
		return join
	}
	switch checkLateral(source); {
	case join.Natural:
		panic(mixedJoinKinds.at(span(n), "LATERAL", "NATURAL"))
	case join.Using != nil:
		panic(lateralUsing.at(span(condition)))
	case join.Kind != ast.Inner && join.Kind != ast.LeftOuter:
		panic(lateralOuter.at(span(kind), b.words(kind.Tokens())))
	}
	return join
}

func joinKind(n node) ast.JoinKind {
	switch {
	case n.Has(gen.SEMI) || n.Has(gen.ANTI):
		return ast.LeftOnly
	case n.Has(gen.LEFT):
		return ast.LeftOuter
	case n.Has(gen.RIGHT):
		return ast.RightOuter
	case n.Has(gen.FULL):
		return ast.FullOuter
	}
	return ast.Inner
}

func (b *builder) tableSource(n node) ast.Relation {
	var relation ast.Relation
	switch first := n.First(); n.Kind() {
	case gen.TableSource:
		relation = b.table(b.objectName(first), n)
	case gen.StreamSource:
		relation = b.table(b.dottedName(first.First()), n)
	case gen.CallSource, gen.StreamCallSource:
		call := n.Child(gen.TableCall)
		relation = &ast.TableCall{Span: span(call), Name: b.subject(call), Args: each(call.All(gen.TableCallArgument), b.argument)}
	case gen.ValuesSource:
		return b.values(n)
	case gen.UnnestSource:
		relation = b.unnest(n)
	case gen.JsonTableSource:
		relation = b.jsonTable(n)
	case gen.NestedSource:
		height := b.climb(n, first.Len())
		relation = b.relation(nil, span(first).Start, first)
		b.height = height
	case gen.QuerySource:
		if relation = b.query(first.Last()); !has(n, gen.TableAlias) {
			return &ast.Aliased{Span: span(n), Input: relation}
		}
	}
	return b.aliased(relation, n)
}

// unnest builds UNNEST, which is never looked up, as a SELECT with the same names: an element of each array.
func (b *builder) unnest(n node) ast.Relation {
	query, keyword := &ast.Select{Span: span(n)}, tokenSpan(n.Token(0))
	zero, arrays := b.literal(keyword, ast.Number, "0"), b.expressions(n.First())
	for i, array := range arrays {
		name := ast.Ident{Span: keyword, Text: "col"}
		if len(arrays) > 1 {
			name.Text += strconv.Itoa(i)
		}
		query.Items = append(query.Items, ast.Item{Expr: &ast.Index{Span: array.Pos(), X: array, Index: zero}, Aliases: []ast.Ident{name}})
	}
	if n.Has(gen.ORDINALITY) {
		query.Items = append(query.Items, ast.Item{Expr: zero, Aliases: []ast.Ident{{Span: keyword, Text: "ordinality"}}})
	}
	return query
}

// jsonTable likewise builds JSON_TABLE as a SELECT, whose first column reads the document.
func (b *builder) jsonTable(n node) ast.Relation {
	query, value := &ast.Select{Span: span(n)}, b.expression(n.First())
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

func (b *builder) table(name ast.Name, n node) *ast.Table {
	table := b.tables.add(ast.Table{Span: name.Span, Name: name})
	for child := range n.Children() {
		if kind := child.Kind(); kind == gen.Changes || kind == gen.AsOf || kind == gen.VersionSuffix {
			table.Changes = kind == gen.Changes
			table.AsOf = append(table.AsOf, b.moments(child)...)
		}
	}
	return table
}

// moments builds the versions and timestamps of time travel.
func (b *builder) moments(n node) []ast.Expr {
	moments := each(n.Find(gen.Value), b.value)
	if len(moments) == 0 && len(n.Tokens()) > 1 {
		last := tokenSpan(n.Tokens()[len(n.Tokens())-1])
		return []ast.Expr{b.literal(last, ast.String, b.source(last))}
	}
	return moments
}

// aliased wraps a relation in the alias among a node's children, if there is one.
func (b *builder) aliased(input ast.Relation, n node) ast.Relation {
	alias := n.Last()
	if alias.Kind() != gen.TableAlias {
		return input
	}
	return &ast.Aliased{Span: span(n), Input: input, Alias: b.ident(alias.First()), Columns: b.identList(alias.Child(gen.IdentifierList))}
}

func (b *builder) lateralViews(input ast.Relation, parent node) ast.Relation {
	height := b.climb(parent, parent.Count(gen.LateralView))
	for n := range parent.All(gen.LateralView) {
		input = &ast.LateralView{
			Span: through(min(input.Pos().Start, span(n).Start), n), Input: input, Name: b.dottedName(n.First()),
			Args: b.expressions(n.Child(gen.Expressions)), Alias: b.ident(n.Child(gen.Identifier)), Columns: b.identList(n.Child(gen.Identifiers)),
		}
	}
	b.height = height
	return input
}

func (b *builder) pivot(input ast.Relation, at ast.Span, n node) ast.Relation {
	pivot := &ast.Pivot{Span: at, Input: input, Aggregates: b.items(n.First()), Values: each(n.All(gen.PivotValue), b.item)}
	pivot.For = b.identRefs(n.After(n.First()))
	return pivot
}

func (b *builder) unpivot(input ast.Relation, at ast.Span, n node) ast.Relation {
	values := n.After(n.First())
	unpivot := &ast.Unpivot{Span: at, Input: input, Values: b.identList(values), Name: b.ident(n.After(values))}
	for group := range n.All(gen.UnpivotGroup) {
		unpivot.Groups = append(unpivot.Groups, b.nameRefs(group))
	}
	return unpivot
}
