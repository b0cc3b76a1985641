package syntax

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/path"
)

// scope is an enclosing block or loop of a script, or the row of a FOR.
type scope struct {
	label string
	kind  descent.Kind
	// conditions holds the SQLSTATE of each condition that a block declares, by its name in upper case.
	conditions map[string]string
}

// enter opens a scope; the caller closes it with leave.
func (b *builder) enter(label ast.Ident, kind descent.Kind) {
	name := strings.ToLower(label.Text)
	quoted := path.Name{name}.Quoted()
	if name == "session" || name == "builtin" || strings.HasPrefix(name, "sys") {
		panic(forbiddenLabel.New(label.Span, quoted))
	}
	if name != "" && slices.ContainsFunc(b.scopes, func(s scope) bool { return s.label == name }) {
		panic(repeatedLabel.New(label.Span, quoted))
	}
	b.scopes = append(b.scopes, scope{label: name, kind: kind})
}

func (b *builder) leave() { b.scopes = b.scopes[:len(b.scopes)-1] }

// label returns the label of a block or loop, which any label at its end has to repeat.
func (b *builder) label(n node) ast.Ident {
	begin, end := b.ident(n.Child(gen.Label).First()), b.ident(n.Child(gen.EndLabel).First())
	switch {
	case end.Text == "" || strings.EqualFold(begin.Text, end.Text):
		return begin
	case begin.Text == "":
		panic(onlyEndLabel.New(end.Span, path.Name{end.Text}.Quoted()))
	}
	panic(labelsDiffer.New(end.Span, path.Name{begin.Text}.Quoted(), path.Name{end.Text}.Quoted()))
}

// block builds BEGIN ... END, whose labels are among the children of labelled.
func (b *builder) block(labelled, n node) ast.Statement {
	block := &ast.Block{Stmt: b.worded(n), Label: b.label(labelled)}
	b.enter(block.Label, gen.Block)
	block.Body = b.body(n.Child(gen.Body))
	b.leave()
	return block
}

func (b *builder) body(n node) []ast.Statement { return each(n.Children(), b.scriptStatement) }

func (b *builder) scriptStatement(n node) ast.Statement {
	switch n.Kind() {
	case gen.PlainStatement:
		return b.statement(n.First())
	case gen.Assign:
		return b.setVariables(n.First())
	case gen.LabelledBlock:
		return b.block(n, n.Child(gen.Block))
	case gen.IfStatement, gen.CaseStatement:
		return &ast.Control{Stmt: b.worded(n), Tests: b.expressions(n), Branches: each(n.All(gen.Body), b.body), HasElse: n.Has(gen.ELSE)}
	case gen.WhileLoop, gen.RepeatLoop, gen.PlainLoop:
		loop := &ast.Control{Stmt: b.worded(n), Label: b.label(n), Tests: b.expressions(n), Loop: true}
		b.enter(loop.Label, gen.PlainLoop)
		loop.Branches = each(n.All(gen.Body), b.body)
		b.leave()
		return loop
	case gen.ForLoop:
		return b.forLoop(n)
	case gen.DeclareHandler:
		return b.handler(n)
	case gen.DeclareCondition:
		b.declareCondition(n)
		return b.inert(n)
	case gen.Jump:
		b.checkJump(n)
		jump := b.inert(n)
		jump.JumpsTo = b.ident(n.First()).Text
		return jump
	case gen.Diagnostics:
		diagnostics := b.inert(n)
		diagnostics.Touches = b.touches(n)
		return diagnostics
	case gen.Signal:
		return &ast.Inert{Stmt: b.worded(n), Exprs: b.expressionsUnder(n)}
	}
	panic(unhandled(n))
}

func (b *builder) forLoop(n node) ast.Statement {
	loop := &ast.For{Stmt: b.worded(n), Label: b.label(n), Row: b.ident(n.Child(gen.AliasIdentifier))}
	b.enter(loop.Label, gen.PlainLoop)
	b.enter(loop.Row, gen.ForLoop)
	loop.Query, loop.Body = b.query(n.Child(gen.Query)), b.body(n.Child(gen.Body))
	b.leave()
	b.leave()
	return loop
}

func (b *builder) checkJump(n node) {
	label := b.ident(n.First())
	i := slices.IndexFunc(b.scopes, func(s scope) bool { return s.kind != gen.ForLoop && strings.EqualFold(s.label, label.Text) })
	switch {
	case i < 0:
		panic(unknownLabel.New(label.Span, strings.ToUpper(label.Text), verb(n)))
	case lead(n) == gen.ITERATE && b.scopes[i].kind == gen.Block:
		panic(iterateBlock.New(label.Span, strings.ToUpper(label.Text)))
	}
}

func (b *builder) declareCondition(n node) {
	state := "45000"
	if given := n.Child(gen.SqlState); given.Present() {
		state = b.stringValue(given.First())
	}
	innermost := &b.scopes[len(b.scopes)-1]
	if innermost.conditions == nil {
		innermost.conditions = map[string]string{}
	}
	innermost.conditions[strings.ToUpper(b.ident(n.First()).Text)] = state
}

func (b *builder) handler(n node) ast.Statement {
	var body ast.Statement
	switch action := n.Last(); action.First().Kind() {
	case gen.Statement:
		body = b.statement(action.First())
	case gen.ScriptAssignment:
		body = b.setVariables(action.First())
	default:
		body = b.block(action, action.Child(gen.Block))
	}
	handles := each(n.All(gen.Handled), b.handled)
	return &ast.Control{Stmt: b.worded(n), Handles: handles, Continues: n.Has(gen.CONTINUE), Branches: [][]ast.Statement{{body}}}
}

func (b *builder) handled(n node) string {
	switch first := n.First(); first.Kind() {
	case gen.SqlState:
		return "SQLSTATE " + strings.ToUpper(b.stringValue(first.First()))
	case gen.DottedName:
		name := strings.ToUpper(strings.Join(b.dottedName(first).Parts, "."))
		for _, enclosing := range slices.Backward(b.scopes) {
			if state, declared := enclosing.conditions[name]; declared {
				return "SQLSTATE " + strings.ToUpper(state)
			}
		}
		return name
	}
	return b.words(n.Tokens())
}

func (b *builder) cursorStatement(n node) ast.Statement {
	switch n.Kind() {
	case gen.DeclareCursor:
		return &ast.DeclareCursor{Stmt: b.worded(n), Name: b.ident(n.First()), Query: b.query(n.Last())}
	case gen.OpenCursor, gen.FetchCursor, gen.CloseCursor:
		return &ast.Cursor{Stmt: b.worded(n), Name: b.dottedName(n.First()), Using: b.using(n), Into: b.dottedNames(n.Child(gen.DottedNames))}
	}
	return nil
}
