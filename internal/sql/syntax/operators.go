package syntax

import (
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// expression returns nil for an absent node.
func (b *builder) expression(n node) ast.Expr {
	first := n.First()
	switch {
	case !n.Present():
		return nil
	case !first.Present() && lead(n) == gen.STRING_LITERAL: // The parser pruned a lone constant.
		return b.textExpr(n)
	case !first.Present():
		return b.literal(span(n), ast.Number, b.source(span(n)))
	case first.Kind() == gen.Lambda:
		return b.lambda(first)
	case !n.After(first).Present():
		return b.condition(first)
	}
	// AND binds more tightly than OR, so each run of conditions between ORs is one alternative.
	var alternatives []ast.Expr
	for run := first; run.Present(); {
		count, last := 1, run
		for next := n.After(run); next.Present() && next.Token(-1).Type == gen.AND; next = n.After(next) {
			count, last = count+1, next
		}
		at, conditions := through(span(run).Start, last), b.exprs.Take(count)
		for i := range conditions {
			conditions[i], run = b.condition(run), n.After(run)
		}
		alternative := conditions[0]
		if count > 1 {
			alternative = b.ops.Add(ast.Op{Span: at, Op: "AND", Args: conditions})
		}
		if !run.Present() && alternatives == nil {
			return alternative
		}
		alternatives = append(alternatives, alternative)
	}
	return b.ops.Add(ast.Op{Span: span(n), Op: "OR", Args: alternatives})
}

// expressionIn returns the expression among a node's children, if there is one.
func (b *builder) expressionIn(n node) ast.Expr { return b.expression(n.Child(gen.Expression)) }

// expressions builds the expressions among a node's children.
func (b *builder) expressions(n node) []ast.Expr {
	return b.appendExpressions(b.exprs.Take(n.Count(gen.Expression))[:0], n)
}

func (b *builder) appendExpressions(list []ast.Expr, n node) []ast.Expr {
	for child := range n.All(gen.Expression) {
		list = append(list, b.expression(child))
	}
	return list
}

// expressionsUnder builds the outermost expressions at any depth under a node.
func (b *builder) expressionsUnder(n node) []ast.Expr {
	return each(n.Find(gen.Expression), b.expression)
}

func (b *builder) op(at ast.Span, op string, args ...ast.Expr) *ast.Op {
	kept := b.exprs.Take(len(args))
	copy(kept, args)
	return b.ops.Add(ast.Op{Span: at, Op: op, Args: kept})
}

func (b *builder) lambda(n node) ast.Expr {
	return &ast.Lambda{Span: span(n), Params: each(n.All(gen.Identifier), b.ident), Body: b.expressionIn(n)}
}

func (b *builder) condition(n node) ast.Expr {
	value := n.First()
	negations := value.Offset(n)
	height := b.climb(n, negations)
	e := b.value(value)
	if predicate := n.After(value); predicate.Present() {
		e = b.predicate(e, through(span(value).Start, n), predicate)
	}
	for i := negations - 1; i >= 0; i-- {
		e = b.op(through(int(n.Token(i).Start), n), "NOT", e)
	}
	b.height = height
	return e
}

func (b *builder) predicate(x ast.Expr, at ast.Span, n node) ast.Expr {
	negated, keyword := has(n, gen.Not), n.Token(0)
	if negated {
		keyword = n.Token(1)
	}
	var e ast.Expr
	word := gen.TokenNames[keyword.Type]
	switch n.Kind() {
	case gen.Is:
		return b.op(at, b.words(n.Tokens()), x)
	case gen.Between:
		low := n.Child(gen.Value)
		name := plainName(tokenSpan(keyword), "between")
		e = b.calls.Add(ast.Call{Span: at, Name: name, Syntax: true, Args: []ast.Expr{x, b.value(low), b.value(n.After(low))}})
	case gen.In:
		e = b.in(x, at, n)
	case gen.LikeMany:
		if !has(n, gen.Expressions) {
			panic(emptyPatterns.New(span(n)))
		}
		like := &ast.Op{Span: at, Op: word, Modifier: "ANY", Args: b.appendExpressions([]ast.Expr{x}, n.Last())}
		if n.Has(gen.ALL) {
			like.Modifier = "ALL"
		}
		e = like
	case gen.Like:
		like := b.op(at, word, x, b.value(n.Child(gen.Value)))
		if escape := n.Child(gen.String); escape.Present() {
			like.Args = append(like.Args, b.literal(span(escape), ast.String, b.stringValue(escape)))
		}
		e = like
	case gen.Rlike:
		e = b.op(at, "RLIKE", x, b.value(n.Last()))
	case gen.IsDistinct:
		e, negated = b.op(at, "<=>", x, b.value(n.Last())), !negated
	}
	if negated {
		return b.op(at, "NOT", e)
	}
	return e
}

func (b *builder) in(x ast.Expr, at ast.Span, n node) ast.Expr {
	switch list := n.Last(); list.Kind() {
	case gen.Subquery:
		return b.op(at, "IN", x, b.subquery(list))
	case gen.Expressions:
		args := append(b.exprs.Take(1 + list.Count(gen.Expression))[:0], x)
		return b.ops.Add(ast.Op{Span: at, Op: "IN", Args: b.appendExpressions(args, list)})
	}
	panic(emptyIn.New(span(n)))
}

func (b *builder) value(n node) ast.Expr {
	first := n.First()
	if !n.After(first).Present() {
		return b.operand(first)
	}
	height := b.climb(n, n.Count(gen.Operator))
	e, _ := b.binary(n, first, 0)
	b.height = height
	return e
}

// binary builds, from the operand first on, as much of a value as binds more tightly than a
// precedence. It also returns the last operand that it took.
func (b *builder) binary(value, first node, above int) (e ast.Expr, last node) {
	e, last = b.operand(first), first
	for operator := value.After(last); operator.Present(); operator = value.After(last) {
		token := operator.Token(0)
		binds := precedence(token.Type)
		if binds <= above {
			break
		}
		var right ast.Expr
		right, last = b.binary(value, value.After(operator), binds)
		e = b.op(through(span(first).Start, last), b.operatorName(token), e, right)
	}
	return e, last
}

func precedence(operator descent.TokenType) int {
	switch operator {
	case gen.STAR, gen.SLASH, gen.MODULO, gen.DIV:
		return 7
	case gen.PLUS, gen.DASH, gen.DOUBLE_BAR:
		return 6
	case gen.SHIFT:
		return 5
	case gen.AMPERSAND:
		return 4
	case gen.CARET:
		return 3
	case gen.BAR:
		return 2
	}
	return 1
}

func (b *builder) operatorName(token descent.Token) string {
	switch text := b.tokenText(token); {
	case token.Type == gen.DIV:
		return "DIV"
	case text == "==":
		return "="
	case text == "!>":
		return "<="
	case text == "!<":
		return ">="
	default:
		return text
	}
}
