package syntax

import (
	"sync"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/slab"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Memory holds the commonest nodes of trees, for the next statement to use again.
// Names and types are not in it, since results and catalogs keep those.
type Memory struct {
	refs     slab.Slab[ast.Ref]
	literals slab.Slab[ast.Literal]
	ops      slab.Slab[ast.Op]
	calls    slab.Slab[ast.Call]
	tables   slab.Slab[ast.Table]
	joins    slab.Slab[ast.Join]
	selects  slab.Slab[ast.Select]
	selected slab.Slab[ast.Item]
	keys     slab.Slab[ast.SortKey]
	exprs    slab.Slab[ast.Expr]
	idents   slab.Slab[ast.Ident]
}

var memories = sync.Pool{New: func() any { return new(Memory) }}

// NewMemory returns a Memory that holds no tree.
func NewMemory() *Memory { return memories.Get().(*Memory) }

// Statement is [Statement], but its tree lasts only until [Memory.Release].
func (m *Memory) Statement(sql string, o Options) (statement ast.Statement, err *sqlerr.Error) {
	b := acquire(sql, o)
	defer b.release(&err)
	b.Memory = m
	return b.wholeStatement(), nil
}

// Release ends the life of the Memory and of its trees.
func (m *Memory) Release() {
	m.refs.Reset()
	m.literals.Reset()
	m.ops.Reset()
	m.calls.Reset()
	m.tables.Reset()
	m.joins.Reset()
	m.selects.Reset()
	m.selected.Reset()
	m.keys.Reset()
	m.exprs.Reset()
	m.idents.Reset()
	memories.Put(m)
}
