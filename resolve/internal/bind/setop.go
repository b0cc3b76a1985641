package bind

import (
	"strconv"

	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
)

func (b Binder) setOp(node *ast.SetOp, l level) *relation {
	anchored := l.anchored
	l.defaults = false
	first := b.relation(node.Branches[0], l)
	l.anchored = nil
	if anchored != nil {
		if anchor := b.fresh(first, nil); b.rename(anchor, anchored.columns) {
			anchored.result = anchor
		}
	}
	r := &relation{columns: first.columns, unknown: first.unknown, failed: first.failed}
	for i, branch := range node.Branches[1:] {
		other := b.relation(branch, l)
		r.failed = r.failed || other.failed
		switch {
		case first.hasUnknown() || other.hasUnknown() || b.Guessed():
			for j := range r.columns {
				r.columns[j].typ = dialect.CommonType(r.columns[j].typ, nil)
			}
		case len(other.columns) != len(r.columns):
			operator := node.Op
			if node.All && operator != "UNION" {
				operator += " ALL"
			}
			b.MayBeStale = true
			b.Report(Checking, branch.Pos(), cond.SetOpArity.New(branch.Pos(),
				operator, strconv.Itoa(len(r.columns)), ordinal(i+2), strconv.Itoa(len(other.columns))))
		default:
			for j := range r.columns {
				r.columns[j].typ = dialect.CommonType(r.columns[j].typ, other.columns[j].typ)
			}
		}
	}
	if node.Op == "UNION" {
		for i := range r.columns {
			r.columns[i].origin = nil
		}
	}
	return r
}

func ordinal(n int) string {
	switch n {
	case 2:
		return "second"
	case 3:
		return "third"
	}
	return strconv.Itoa(n) + "th"
}
