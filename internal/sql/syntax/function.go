package syntax

import (
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

func (b *builder) createFunction(n node) ast.Statement {
	head := n.First()
	function := &ast.CreateFunction{Create: b.create(n, head, head)}
	switch {
	case function.IfNotExists && function.OrReplace:
		panic(replaceRoutineIfAbsent.New(span(head.Child(gen.IfNotExists))))
	case function.IfNotExists && function.Lifetime != ast.Stored:
		panic(tempFunctionIfAbsent.New(span(head.Child(gen.IfNotExists))))
	case n.Kind() == gen.CreateClassFunction:
		function.Class = b.stringValue(n.Child(gen.String))
		return function
	}
	function.Params = each(n.Child(gen.Parameters).All(gen.Column), b.parameter)
	returns := n.Child(gen.ReturnType)
	function.Returns, function.IsTable = b.typeIn(returns), returns.Has(gen.TABLE)
	function.Columns = each(returns.Child(gen.TypedColumns).Children(), b.column)
	if body := n.Child(gen.FunctionBody); body.Present() {
		function.Expr, function.Query = b.functionBody(body)
		function.Body = span(body)
	}
	return function
}

func (b *builder) parameter(n node) ast.ColumnDef {
	for option := range n.All(gen.ColumnOption) {
		switch option.First().Kind() {
		case gen.Generated:
			panic(generatedParameter.New(span(option)))
		case gen.ColumnConstraint:
			panic(constrainedParameter.New(span(option)))
		}
	}
	return b.column(n)
}

func (b *builder) functionBody(n node) (ast.Expr, ast.Relation) {
	first := n.First()
	if first.Kind() == gen.BareQuery {
		return nil, b.query(first)
	}
	e := b.expression(first)
	if subquery, ok := e.(*ast.Subquery); ok {
		return nil, b.steps(n, subquery.Query, first)
	}
	if step := n.After(first); step.Present() {
		panic(b.unexpected(step.Token(0), "the end of the statement"))
	}
	// Where a query can stand, (SELECT a, b) is one and not a row.
	if _, isRow := e.(*ast.Struct); isRow && lead(first) == gen.QUERY_PAREN {
		for query := range first.Find(gen.Query) {
			return nil, b.query(query)
		}
	}
	return e, nil
}
