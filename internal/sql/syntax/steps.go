package syntax

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// chain builds the steps that follow a query's first operand: set operations, result clauses and pipes.
type chain struct {
	*builder
	parent node
	// step is the next step to take.
	step  node
	start int
}

// steps applies to a relation the children of parent that come after the one that it was built from.
func (b *builder) steps(parent node, relation ast.Relation, primary node) ast.Relation {
	c := chain{builder: b, parent: parent, step: parent.After(primary), start: span(primary).Start}
	if !c.step.Present() {
		return relation
	}
	height := b.climb(parent, c.links())
	// Result clauses end a query, unless they belong to a SELECT that follows its FROM.
	mayGoOn := has(primary.First(), gen.FromSelect) || has(primary, gen.FromSelect)
	for c.step.Present() {
		switch c.step.Kind() {
		case gen.SetStep:
			relation = c.setOperations(relation, false)
		case gen.PipeStep:
			relation = c.pipe(relation)
		default:
			relation = c.resultClauses(relation, node{})
			if c.step.Present() && !mayGoOn {
				panic(b.unexpected(c.step.Token(0), "the end of the query"))
			}
		}
		mayGoOn = false
	}
	b.height = height
	return relation
}

// links counts the steps that make the tree higher, which a run of one set operation does not.
func (c *chain) links() int {
	links, previous := 0, setOperator{}
	for step := c.step; step.Present(); step = c.parent.After(step) {
		operator := c.setOperatorOf(step)
		if operator.name == "" || operator != previous {
			links++
		}
		previous = operator
	}
	return links
}

func (c *chain) take() node {
	step := c.step
	c.step = c.parent.After(step)
	return step
}

type setOperator struct {
	name string
	all  bool
}

func (b *builder) setOperatorOf(n node) setOperator {
	if n.Kind() != gen.SetStep && n.Kind() != gen.PipeSetOperation {
		return setOperator{}
	}
	operator := setOperator{name: "EXCEPT", all: n.Token(1).Type == gen.ALL}
	for _, name := range [...]string{"UNION", "INTERSECT"} {
		if isOneOf(b.tokenText(n.Token(0)), name) {
			operator.name = name
		}
	}
	return operator
}

// setOperations takes set operations from left to right. INTERSECT binds more tightly than the others.
func (c *chain) setOperations(left ast.Relation, onlyIntersect bool) ast.Relation {
	var run *ast.SetOp
	for c.step.Kind() == gen.SetStep && (!onlyIntersect || c.setOperatorOf(c.step).name == "INTERSECT") {
		step := c.take()
		operator, operand := c.setOperatorOf(step), step.First().First()
		right, end := c.queryPrimary(operand), span(step).End
		if operator.name != "INTERSECT" {
			start := c.start
			c.start = span(operand).Start
			right = c.setOperations(right, true)
			c.start, end = start, max(end, right.Pos().End)
		}
		if run == nil || run.Op != operator.name || run.All != operator.all {
			run = &ast.SetOp{Span: ast.Span{Start: c.start}, Op: operator.name, All: operator.all, Branches: []ast.Relation{left}}
		}
		run.Branches, run.End, left = append(run.Branches, right), end, run
	}
	return left
}

// rank places a result clause in the order that they have to come in. It is -1 for any other node.
func rank(clause descent.Kind) int {
	return slices.Index([]descent.Kind{gen.OrderBy, gen.ClusterBy, gen.DistributeBy, gen.SortBy, gen.LateWindows, gen.Limit, gen.Offset}, clause)
}

// resultClauses takes ORDER BY, LIMIT and their kin for as long as they are in order.
// After a pipe, piped is the first of them.
func (c *chain) resultClauses(input ast.Relation, piped node) ast.Relation {
	ordered := &ast.Ordered{Input: input, Piped: piped.Present()}
	var previous node
	if piped.Present() {
		c.addResultClause(ordered, piped, previous)
		previous = piped
	}
	for c.step.Present() {
		clause := c.step
		if clause.Kind() == gen.ResultStep {
			clause = clause.First()
		}
		if rank(clause.Kind()) <= rank(previous.Kind()) {
			break
		}
		c.take()
		c.addResultClause(ordered, clause, previous)
		previous = clause
	}
	ordered.Span = through(c.start, previous)
	return ordered
}

func (b *builder) addResultClause(ordered *ast.Ordered, clause, previous node) {
	kind := clause.Kind()
	together := !previous.Present() || previous.Kind() == gen.DistributeBy && kind == gen.SortBy || previous.Kind() == gen.Limit
	switch {
	case !together && rank(kind) <= rank(gen.SortBy):
		panic(mixedResultClauses.New(span(clause)))
	case ordered.Piped && kind == gen.LateWindows:
		panic(pipedWindows.New(span(clause), "the WINDOW clause"))
	case ordered.Piped && !together:
		panic(mixedPipeClauses.New(span(clause), b.words(slices.Collect(previous.Own())), b.words(slices.Collect(clause.Own()))))
	}
	switch kind {
	case gen.OrderBy, gen.SortBy:
		ordered.Sort, ordered.SortsPartitions = b.sortKeys(clause.First()), kind == gen.SortBy
	case gen.ClusterBy, gen.DistributeBy:
		ordered.Distribute, ordered.SortsPartitions = b.expressions(clause.First()), kind == gen.ClusterBy
	case gen.LateWindows:
		ordered.Windows = b.namedWindows(clause.First())
	case gen.Limit:
		ordered.Limit = b.expressionIn(clause)
	case gen.Offset:
		ordered.Offset = b.expressionIn(clause)
	}
}

func (c *chain) pipe(input ast.Relation) ast.Relation {
	step := c.take()
	n, at := step.First(), through(c.start, step)
	first := n.First()
	switch n.Kind() {
	case gen.PipeSelect:
		query := c.selection(n, at, input)
		query.Piped = true
		return query
	case gen.PipeExtend:
		return &ast.Extend{Span: at, Input: input, Items: c.items(first)}
	case gen.PipeSet:
		return &ast.Replace{Span: at, Input: input, Assignments: c.pipeAssignments(first)}
	case gen.PipeDrop:
		return &ast.Omit{Span: at, Input: input, Columns: c.dottedNames(first)}
	case gen.PipeAs:
		return &ast.Aliased{Span: at, Input: input, Alias: c.ident(first)}
	case gen.PipeWhere:
		if c.step.First().Kind() == gen.LateWindows {
			panic(windowsAfterWhere.New(span(c.step)))
		}
		return &ast.Filter{Span: at, Input: input, Exprs: c.expressions(first)}
	case gen.PipeAggregate:
		return c.pipeAggregate(input, at, n)
	case gen.PipeExtension:
		if first.Kind() == gen.Extension {
			return c.extension(input, c.start, first)
		}
		return &ast.Filter{Span: at, Input: input, Wording: c.wording(first), Touches: c.touches(first)}
	case gen.PipeSetOperation:
		operator := c.setOperatorOf(n)
		return &ast.SetOp{Span: at, Op: operator.name, All: operator.all, Branches: []ast.Relation{input, c.queryPrimary(first.First())}}
	case gen.PipeResult:
		return c.resultClauses(input, first)
	}
	return input
}

func (b *builder) pipeAssignments(n node) []ast.Assignment {
	assignments := b.assignments(n)
	for _, assignment := range assignments {
		if len(assignment.Target.Parts) > 1 {
			panic(notAllowed.New(assignment.Target.Span, "a qualified name as the target of |> SET"))
		}
	}
	return assignments
}

func (b *builder) pipeAggregate(input ast.Relation, at ast.Span, n node) ast.Relation {
	group := n.Child(gen.PipeGroupBy)
	switch {
	case !n.First().Present():
		panic(notAllowed.New(span(n), "|> AGGREGATE with neither aggregates nor GROUP BY"))
	case has(group, gen.GroupingSets):
		panic(pipedGrouping.New(span(group), "GROUPING SETS"))
	case group.Has(gen.WITH):
		panic(pipedGrouping.New(span(group), "GROUP BY "+b.words(group.Tokens()[len(group.Tokens())-1:])))
	}
	aggregate := &ast.Aggregate{Span: at, Input: input, Items: b.items(n.Child(gen.Items)), Keys: b.items(group.First())}
	for _, key := range aggregate.Keys {
		if call, ok := key.Expr.(*ast.Call); ok && isBareName(&call.Name, "ROLLUP", "CUBE") {
			panic(pipedGrouping.New(call.Span, "GROUP BY "+strings.ToUpper(call.Name.Parts[0])))
		}
		if isBareWord(key.Expr, "ALL") {
			panic(pipedGrouping.New(key.Expr.Pos(), "GROUP BY ALL"))
		}
	}
	return aggregate
}
