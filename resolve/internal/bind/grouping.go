package bind

import (
	"hash/maphash"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/ast"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
)

// grouping says what of an aggregate's input is still visible above it: the
// expressions that it groups by or selects.
type grouping struct {
	exprs []ast.Expr
	// columns are the ids of the input columns that come out whole.
	columns []int32
	// anything says that a key is unknown.
	anything bool

	// prints holds the fingerprints of exprs, and covered the parts of root that have one.
	prints  map[uint64]bool
	root    ast.Expr
	covered []ast.Span
}

// group binds GROUP BY, given the query's output and the scope of its select list.
func (b *Binder) group(node *ast.Select, r *relation, s *scope) *grouping {
	g := &grouping{}
	for _, c := range r.columns {
		g.columns = append(g.columns, c.id)
	}
	for _, item := range node.Items {
		g.exprs = append(g.exprs, item.Expr)
	}
	if node.GroupBy == nil {
		return g
	}
	c := b.settings()
	if s.clause = groupBy; !c.GroupByAliases {
		s.aliases = nil
	}
	for _, key := range node.GroupBy.Keys {
		if n, ok := position(key); ok && c.GroupByOrdinal {
			b.checkPosition(n, key, cond.GroupByPosition, r, s)
			continue
		}
		if len(node.GroupBy.Keys) == 1 && b.isAll(key, s.input) && b.isAll(key, r) {
			continue
		}
		s.root = key
		v := b.expr(key, s)
		if r.broken, g.anything = r.broken || v.failed, g.anything || isHole(key); v.column != nil {
			g.columns = append(g.columns, v.column.id)
		} else {
			g.exprs = append(g.exprs, key)
		}
	}
	return g
}

// isGrouped reports whether a match in the input of a relation may be used above it.
func (b *Binder) isGrouped(ref *ast.Name, m match, above *relation, s *scope) bool {
	if above == nil || above.grouping == nil || s.inAggregate {
		return true
	}
	g := above.grouping
	if g.anything || slices.Contains(g.columns, m.column.id) {
		return true
	}
	f := fingerprinter{b: b, input: above.below}
	if g.prints == nil {
		g.prints = map[uint64]bool{}
		for _, e := range g.exprs {
			g.prints[f.of(e)] = true
		}
	}
	if g.root != s.root {
		f.known = g.prints
		f.of(s.root)
		g.root, g.covered = s.root, f.covered
	}
	// A named window's expressions lie outside the root.
	if root := s.root.Pos(); ref.Start < root.Start || ref.End > root.End {
		return true
	}
	return slices.ContainsFunc(g.covered, func(span ast.Span) bool { return span.Start <= ref.Start && ref.End <= span.End })
}

// fingerprinter hashes expressions so that those which Spark takes for the same hash alike.
// It errs towards alike, which can only hide an error: it ignores the names of
// functions, casts and the order of operands.
type fingerprinter struct {
	b     *Binder
	input *relation
	// covered collects the subexpressions whose fingerprints are known.
	known   map[uint64]bool
	covered []ast.Span
}

var fingerprintSeed = maphash.MakeSeed()

func mix(hash uint64, text string) uint64 {
	return maphash.Comparable(fingerprintSeed, hash+maphash.String(fingerprintSeed, text))
}

func (f *fingerprinter) of(e ast.Expr) (hash uint64) {
	switch e := e.(type) {
	case *ast.Ref:
		hash = f.name(e)
	case *ast.Literal:
		hash = mix(0, e.Value)
	case *ast.Cast:
		hash = f.of(e.X)
	case *ast.Field:
		hash = mix(f.of(e.X), strings.ToLower(e.Name.Text))
	default:
		for _, operand := range operands(e) {
			hash += f.of(operand)
		}
		// Sums and products stay linear, so that their grouping does not matter.
		if op, ok := e.(*ast.Op); ok && (op.Op == "+" || op.Op == "*") {
			hash += mix(0, op.Op)
		} else {
			hash = mix(hash, "")
		}
	}
	f.note(hash, e)
	return hash
}

func (f *fingerprinter) name(ref *ast.Ref) uint64 {
	m := f.input.find(ref.Parts, f.b.settings())
	if m.column == nil {
		return mix(1, strings.ToLower(ref.Parts.Last()))
	}
	hash := mix(uint64(m.column.id), "column")
	for _, field := range m.fields {
		f.note(hash, ref)
		hash = mix(hash, strings.ToLower(field))
	}
	return hash
}

func (f *fingerprinter) note(hash uint64, e ast.Expr) {
	if f.known[hash] {
		f.covered = append(f.covered, e.Pos())
	}
}

// operands returns the expressions directly under one, leaving out subqueries.
func operands(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.Op:
		return e.Args
	case *ast.Call:
		if e.Over != nil {
			return slices.Concat(e.Args, e.Over.Exprs)
		}
		return e.Args
	case *ast.Case:
		return slices.Concat(e.Tests, e.Results)
	case *ast.Cast:
		return []ast.Expr{e.X}
	case *ast.Field:
		return []ast.Expr{e.X}
	case *ast.Index:
		return []ast.Expr{e.X, e.Index}
	case *ast.Lambda:
		return []ast.Expr{e.Body}
	case *ast.NamedArg:
		return []ast.Expr{e.Value}
	case *ast.Struct:
		list := make([]ast.Expr, len(e.Items))
		for i, item := range e.Items {
			list[i] = item.Expr
		}
		return list
	}
	return nil
}
