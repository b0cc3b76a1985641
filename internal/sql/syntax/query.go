package syntax

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// query builds a node whose children are perhaps a WITH clause, then a primary, then steps.
func (b *builder) query(n node) ast.Relation {
	first := n.First()
	if first.Kind() != gen.Ctes {
		return b.steps(n, b.queryPrimary(first), first)
	}
	ctes, primary := b.ctes(first), n.After(first)
	return &ast.With{Span: span(n), CTEs: ctes, Body: b.steps(n, b.queryPrimary(primary), primary)}
}

func (b *builder) ctes(n node) ast.CTEs {
	return ast.CTEs{Recursive: n.Has(gen.RECURSIVE), Defs: each(n.Children(), b.cte)}
}

func (b *builder) cte(n node) ast.CTE {
	return ast.CTE{
		Name: b.ident(n.First()), Columns: b.identList(n.Child(gen.IdentifierList)),
		Query: b.query(n.Last().Last()), MaxRecursion: b.wording(n.Child(gen.Integer)),
	}
}

func (b *builder) queryPrimary(n node) ast.Relation {
	switch n.Kind() {
	case gen.QueryPrimary:
		return b.queryPrimary(n.First())
	case gen.NestedQuery, gen.Subquery:
		return b.query(n.Last())
	case gen.SelectFirst:
		return b.selection(n, span(n), b.from(n.Child(gen.From)))
	case gen.FromFirst:
		return b.fromFirst(n)
	case gen.HistoryQuery:
		history := &ast.Reshaped{Span: span(n), Input: &ast.Select{Span: span(n)}, Wording: b.wording(n), Touches: b.touches(n)}
		if has(n.Last(), gen.ObjectName) {
			history.Input = &ast.Table{Span: span(n), Name: b.subject(n.Last())}
		}
		return history
	case gen.TableQuery:
		return &ast.Table{Span: span(n), Name: b.subject(n)}
	}
	return b.aliased(b.values(n), n)
}

// fromFirst builds FROM with any number of SELECTs after it, which Spark unites.
func (b *builder) fromFirst(n node) ast.Relation {
	from := b.from(n.First())
	selects := each(n.All(gen.FromSelect), func(body node) ast.Relation { return b.selection(body, through(span(n).Start, body), from) })
	switch len(selects) {
	case 0:
		return from
	case 1:
		return selects[0]
	}
	return &ast.SetOp{Span: span(n), Op: "UNION", All: true, Branches: selects}
}

// selection builds a node that starts with SELECT, MAP or REDUCE.
func (b *builder) selection(n node, at ast.Span, from ast.Relation) *ast.Select {
	query := b.selectList(n.First())
	if from == nil && has(n, gen.LateralView) {
		from = &ast.Select{Span: at}
	}
	query.Span, query.From = at, b.lateralViews(from, n)
	clauses := n
	if tail := n.Last(); tail.Kind() == gen.SelectTail {
		clauses = tail
	}
	for clause := range clauses.Children() {
		switch clause.Kind() {
		case gen.Where:
			query.Where = b.expression(clause.First())
		case gen.GroupBy:
			query.GroupBy = b.groupBy(clause)
		case gen.Having:
			query.Having = b.expression(clause.First())
		case gen.Windows:
			query.Windows = b.namedWindows(clause)
		case gen.Qualify:
			query.Qualify = b.expression(clause.First())
		}
	}
	return query
}

func (b *builder) selectList(n node) *ast.Select {
	items := n.Child(gen.Items)
	query := b.selects.Add(ast.Select{Distinct: items.Present() && b.isDistinct(items.Token(-1)), Items: b.items(items)})
	for hints := range n.All(gen.Hint) {
		query.Hints = append(query.Hints, each(hints.Children(), b.hint)...)
	}
	script := n.Child(gen.Script)
	if !script.Present() {
		return query
	}
	inputs := b.expressions(n.Child(gen.Expressions))
	if n.Kind() == gen.Select {
		call, isCall := query.Items[0].Expr.(*ast.Call)
		isAlone := len(query.Items) == 1 && query.Items[0].Aliases == nil && !query.Distinct
		if !isCall || !isAlone || !isBareName(&call.Name, "TRANSFORM") {
			panic(b.unexpected(script.Token(0), ""))
		}
		if items.Token(2).Type == gen.QUANTIFIER {
			panic(distinctTransform.New(call.Span))
		}
		inputs = call.Args
	}
	query.Items, query.Transform = nil, &ast.Transform{Script: b.wording(script)}
	for _, input := range inputs {
		query.Items = append(query.Items, ast.Item{Expr: input})
	}
	if typed := script.Child(gen.TypedColumns); typed.Present() {
		query.Transform.Columns = b.fields(typed.Children())
	}
	for _, column := range b.identList(script.Child(gen.Identifiers)) {
		query.Transform.Columns = append(query.Transform.Columns, catalog.Column{Name: column.Text, Type: simpleType("string")})
	}
	return query
}

func (b *builder) hint(n node) ast.Hint {
	return ast.Hint{Name: b.ident(n.First()), Args: each(n.All(gen.Operand), b.operand)}
}

func (b *builder) groupBy(n node) *ast.GroupBy {
	group := &ast.GroupBy{Keys: b.exprs.Take(n.Len())[:0]}
	if b.groupKeys(group, n) || n.Has(gen.WITH) {
		group.Sets = b.wording(n)
	}
	return group
}

// groupKeys adds the keys of GROUP BY or of GROUPING SETS, and reports whether any was in a set.
func (b *builder) groupKeys(group *ast.GroupBy, n node) (hasSets bool) {
	inSets := n.Kind() == gen.GroupingSets
	for key := range n.Children() {
		if key.Kind() == gen.GroupKey {
			key = key.First()
		}
		if key.Kind() == gen.GroupingSets {
			hasSets = true
			b.groupKeys(group, key)
			continue
		}
		outer := b.inGrouping
		b.inGrouping = inSets || lead(key) == gen.ROLLUP || lead(key) == gen.CUBE
		e := b.expression(key)
		b.inGrouping = outer
		call, isCall := e.(*ast.Call)
		switch {
		case isCall && isBareName(&call.Name, "ROLLUP", "CUBE") && len(call.Args) > 0:
			hasSets, group.Keys = true, append(group.Keys, flattenRows(call.Args)...)
		case inSets && lead(key) == gen.LEFT_PAREN:
			group.Keys = append(group.Keys, flattenRows([]ast.Expr{e})...)
		default:
			group.Keys = append(group.Keys, e)
		}
	}
	return hasSets
}
