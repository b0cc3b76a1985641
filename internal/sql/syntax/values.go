package syntax

import (
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/sqlerr"
)

func (b *builder) values(n node) ast.Relation {
	rows := b.expressions(n)
	return &ast.Values{Span: span(n), Head: rows[0], Batches: each(n.All(gen.RowBatch), b.rowBatch), Tail: rows[1:]}
}

// rowBatch returns a way to build rows of which the parser kept no nodes.
func (b *builder) rowBatch(n node) func() []ast.Expr {
	text, at, options := b.text, span(n), b.Options
	b.batches = append(b.batches, at)
	options.Context = nil // The tree may outlive it.
	return func() []ast.Expr {
		rows, _ := buildRows(text, at, options) // checkBatches found no fault.
		return rows
	}
}

// checkBatches builds each batch once, so that a fault in it is a fault of the statement.
// It ends the life of the parse tree, whose tokens would otherwise double the heap's growth.
func (b *builder) checkBatches() {
	b.tokens = nil
	b.tokenizer.Release()
	b.parser.Release()
	for _, at := range b.batches {
		if _, err := buildRows(b.text, at, b.Options); err != nil {
			panic(err)
		}
	}
}

func buildRows(text string, at ast.Span, o Options) (rows []ast.Expr, err *sqlerr.Error) {
	b := acquire(text[:at.End], o)
	defer b.release(&err)
	b.start, b.parser.KeepsLists = at.Start, true
	return b.expressions(b.parse(gen.RowBatch)), nil
}
