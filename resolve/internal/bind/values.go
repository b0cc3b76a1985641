package bind

import (
	"cmp"
	"slices"
	"strconv"

	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
)

// maxNoted bounds what rows add to a result, since the parser's limit on a tree does not count them.
const maxNoted = 1_000_000

// values binds an inline table. Names is its list of columns, if it has one.
func (b Binder) values(node *ast.Values, names []ast.Ident, l level) *relation {
	s := &scope{level: l, input: &relation{}, order: b.frame.work.lastNode}
	r, unknown := &relation{}, false
	var cells []value
	fed := b.flow.mark()
	for i, row := range node.Rows() {
		if len(b.Bindings)+int(b.Mark()) > maxNoted {
			b.Report(Parsing, row.Pos(), fault.Limit(row.Pos(), "the names and errors of a statement with VALUES", maxNoted))
			return unknownRelation(nil, true)
		}
		cells = b.rowCells(row, cells[:0], s)
		unknown = unknown || rowHasHole(row)
		if i == 0 {
			r.columns = slices.Repeat([]column{{typ: dialect.Void}}, cmp.Or(len(names), len(cells)))
		}
		r.failed = r.failed || slices.ContainsFunc(cells, func(cell value) bool { return cell.failed })
		if len(cells) != len(r.columns) && !unknown {
			b.Report(resolvingUnless(r.failed), row.Pos(), cond.RowArity.New(row.Pos(), strconv.Itoa(len(r.columns)), strconv.Itoa(len(cells)), strconv.Itoa(i)))
			unknown, r.failed = true, true
		}
		for j := range min(len(cells), len(r.columns)) {
			c := &r.columns[j]
			c.typ = dialect.CommonType(c.typ, cells[j].Type)
			c.isDefault = c.isDefault || cells[j].isDefault
			if b.flow != nil {
				c.made = combine(uint64(j), c.made, b.flow.since(fed)[j])
			}
		}
		b.flow.discard(fed)
	}
	if unknown {
		return unknownRelation(nil, r.failed)
	}
	for i := range r.columns {
		r.columns[i].name = "col" + strconv.Itoa(i+1)
		r.columns[i].id = b.newID()
	}
	return r
}

func (b Binder) rowCells(row ast.Expr, cells []value, s *scope) []value {
	tuple, ok := row.(*ast.Struct)
	if !ok {
		return append(cells, b.cell(row, s))
	}
	for _, item := range tuple.Items {
		cells = append(cells, b.cell(item.Expr, s))
	}
	return cells
}

// cell binds one value, and feeds one lineage for it.
func (b Binder) cell(e ast.Expr, s *scope) value {
	fed := b.flow.mark()
	v := b.expr(e, s)
	b.flow.feed(b.flow.collectItem(fed))
	return v
}

func rowHasHole(row ast.Expr) bool {
	tuple, ok := row.(*ast.Struct)
	return isHole(row) || ok && slices.ContainsFunc(tuple.Items, func(item ast.Item) bool { return isHole(item.Expr) })
}
