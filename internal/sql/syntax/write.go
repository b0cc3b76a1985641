package syntax

import (
	"strconv"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/path"
)

func (b *builder) dataStatement(n node) ast.Statement {
	body := n.First()
	if body.Kind() == gen.Ctes {
		body = n.After(body)
	}
	if body.Kind() == gen.QueryPrimary && n.After(body).Kind() != gen.FromInsert {
		return &ast.Query{Stmt: stmt(n), Body: b.query(n)}
	}
	write := &ast.Write{Stmt: stmt(n), CTEs: b.ctes(n.Child(gen.Ctes))}
	if body.Kind() == gen.QueryPrimary {
		write.Writes = b.fromInserts(n, body.First())
		return write
	}
	statement := b.write(body)
	if write.CTEs.Defs == nil {
		return statement
	}
	write.Writes = []ast.Statement{statement}
	return write
}

func (b *builder) fromInserts(n, source node) []ast.Statement {
	if source.Kind() != gen.FromFirst || source.Len() > 1 {
		panic(b.unexpected(n.Child(gen.FromInsert).Token(0), "the end of the query"))
	}
	from := b.from(source.First())
	return each(n.All(gen.FromInsert), func(branch node) ast.Statement {
		insert, body := b.insertTarget(branch, branch.First()), branch.Child(gen.FromSelect)
		insert.Source = b.steps(branch, b.selection(body, span(body), from), body)
		return insert
	})
}

func (b *builder) write(n node) ast.Statement {
	switch n.Kind() {
	case gen.Insert, gen.ReplacingInsert:
		return b.insert(n)
	case gen.Merge:
		return b.merge(n)
	}
	return &ast.Update{
		Stmt: b.optioned(n), Table: b.subject(n), Alias: b.targetAlias(n, verb(n)),
		Assignments: b.assignments(n.Child(gen.Assignments)), Where: b.expressionIn(n.Child(gen.Where)),
	}
}

// optioned starts a write whose only wording is the options of its target.
func (b *builder) optioned(n node) ast.Stmt {
	return stmt(n, b.wording(n.Child(gen.TableOptions))...)
}

func (b *builder) targetAlias(n node, operation string) ast.Ident {
	alias := n.Child(gen.TableAlias)
	if columns := alias.Child(gen.IdentifierList); columns.Present() {
		panic(targetColumns.New(span(columns), operation))
	}
	return b.ident(alias.First())
}

func (b *builder) assignments(n node) []ast.Assignment {
	return each(n.Children(), func(assignment node) ast.Assignment {
		return ast.Assignment{Target: b.dottedName(assignment.First()), Value: b.expression(assignment.Last())}
	})
}

func (b *builder) insert(n node) ast.Statement {
	insert, source := b.insertTarget(n, n.First()), n.After(n.First())
	switch {
	case source.Kind() == gen.BareQuery:
		insert.Source = b.query(source)
	case has(n, gen.TableAlias):
		insert.Source = b.aliased(b.queryPrimary(source), n)
	default:
		insert.Source = b.steps(n, b.queryPrimary(source), source)
	}
	return insert
}

// insertTarget builds an INSERT that still lacks its source.
func (b *builder) insertTarget(statement, n node) *ast.Insert {
	insert := &ast.Insert{Stmt: stmt(statement), Evolve: has(n, gen.Evolution)}
	insert.Wording = b.wording(n, gen.ObjectName, gen.Evolution, gen.Partition, gen.InsertColumns, gen.Expression)
	if !has(n, gen.ObjectName) {
		return insert
	}
	table, columns, alias := b.subject(n), n.Child(gen.InsertColumns), n.Child(gen.TableAlias)
	insert.Table, insert.Alias = &table, b.ident(alias.First())
	insert.ByName, insert.Columns = columns.Has(gen.NAME), b.identList(columns)
	if insert.Columns == nil {
		insert.Columns = b.identList(alias.Child(gen.IdentifierList))
	}
	insert.Partition = b.partition(n.Child(gen.Partition))
	insert.ReplaceUsing = b.identList(n.Child(gen.IdentifierList))
	if n.Has(gen.ON) {
		insert.ReplaceOn = b.expressionIn(n)
	} else {
		insert.ReplaceWhere = b.expressionIn(n)
	}
	return insert
}

func (b *builder) partition(n node) []ast.PartitionValue {
	seen := map[string]bool{}
	return each(n.Children(), func(item node) ast.PartitionValue {
		value := ast.PartitionValue{Column: b.ident(item.First())}
		if seen[value.Column.Text] && !ast.HasHole(value.Column.Text) {
			panic(duplicateKey.New(value.Column.Span, path.Name{value.Column.Text}.Quoted()))
		}
		seen[value.Column.Text] = true
		if item.Has(gen.DEFAULT) {
			panic(notAllowed.New(span(item), "DEFAULT as the value of a partition column"))
		}
		if constant := item.Child(gen.Constant); constant.Present() {
			value.Value = b.constant(constant)
		}
		return value
	})
}

func (b *builder) merge(n node) ast.Statement {
	merge := &ast.Merge{Stmt: b.optioned(n), Table: b.subject(n), Alias: b.targetAlias(n, "MERGE"), Evolve: has(n, gen.Evolution)}
	merge.Source, merge.On = b.mergeSource(n.Child(gen.MergeSource)), b.expressionIn(n)
	for child := n.After(n.Child(gen.Expression)); child.Present(); child = n.After(child) {
		clause := b.mergeClause(child)
		if count := len(merge.Clauses); count > 0 {
			if last := merge.Clauses[count-1]; last.When == clause.When && last.Condition == nil {
				panic(unconditionalWhen[last.When].New(last.Span))
			}
		}
		merge.Clauses = append(merge.Clauses, clause)
	}
	if merge.Clauses == nil {
		panic(mergeWithoutWhen.New(span(n)))
	}
	return merge
}

func (b *builder) mergeSource(n node) ast.Relation {
	if !b.allows(MergeSourceColumns) {
		b.targetAlias(n, "MERGE")
	}
	if first := n.First(); first.Kind() == gen.NestedQuery {
		return b.aliased(b.queryPrimary(first), n)
	}
	return b.aliased(b.table(b.subject(n), n), n)
}

func (b *builder) mergeClause(n node) ast.MergeClause {
	clause := ast.MergeClause{Span: span(n), Condition: b.expressionIn(n), Assignments: b.assignments(n.Child(gen.Assignments))}
	switch n.Kind() {
	case gen.WhenNotMatched:
		clause.When = ast.NotMatched
	case gen.WhenNotInSource:
		clause.When = ast.NotMatchedBySource
	}
	if star := n.Child(gen.MergeStar); star.Present() {
		clause.Star = b.star(span(star), nil, star)
	}
	columns, values := b.dottedNames(n.Child(gen.DottedNames)), b.expressions(n.Child(gen.Expressions))
	if len(columns) != len(values) {
		if ast.HasHole(b.source(clause.Span)) { // a hole may stand for several of either
			return clause
		}
		panic(mergeValueCount.New(clause.Span, strconv.Itoa(len(columns)), strconv.Itoa(len(values))))
	}
	for i, column := range columns {
		clause.Assignments = append(clause.Assignments, ast.Assignment{Target: column, Value: values[i]})
	}
	return clause
}
