package syntax

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// wording returns the text of a node, which may be absent, around its children of the kinds that the
// caller builds. So a clause that is added to the grammar is kept until someone says otherwise.
func (b *builder) wording(n node, built ...descent.Kind) (pieces ast.Wording) {
	if !n.Present() {
		return nil
	}
	tokens, from := n.Tokens(), 0
	keep := func(to int) {
		if from < to {
			pieces = append(pieces, b.text[tokens[from].Start:tokens[to-1].End])
		}
	}
	for child := range n.Children() {
		if slices.Contains(built, child.Kind()) {
			keep(child.Offset(n))
			from = child.Offset(n) + len(child.Tokens())
		}
	}
	keep(len(tokens))
	return pieces
}

// worded starts a statement whose fields hold only what the engine acts on.
// The caller has to build its objects' names, its expressions and its bodies.
func (b *builder) worded(n node) ast.Stmt {
	return stmt(n, b.wording(n, gen.ObjectName, gen.Expression, gen.Query, gen.FunctionBody, gen.Block, gen.Body)...)
}

// inert builds a statement that is nothing but its wording.
func (b *builder) inert(n node) *ast.Inert {
	return &ast.Inert{Stmt: stmt(n, b.wording(n)...)}
}
