package bind

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
)

// fingerprinter hashes expressions so that those which Spark takes for the same hash alike.
// It errs towards alike, which can only hide an error: it ignores casts, the
// order of operands, and the names of operators and scalar functions.
type fingerprinter struct {
	b     Binder
	input *relation
	// covered collects the subexpressions whose fingerprints are known.
	known   map[uint64]role
	covered []ast.Span
}

var fingerprintSeed = maphash.MakeSeed()

func mix(hash uint64, text string) uint64 {
	return maphash.Comparable(fingerprintSeed, hash+maphash.String(fingerprintSeed, text))
}

func columnPrint(c *column) uint64 { return mix(uint64(c.id), "column") }

// of returns an expression's fingerprint, and whether it needs an aggregate or a key that is not selected.
func (f *fingerprinter) of(e ast.Expr) (hash uint64, needsMore bool) {
	switch e := e.(type) {
	case *ast.Ref:
		hash = f.name(e)
	case *ast.Literal:
		hash = mix(0, e.Value)
	case *ast.Star:
		hash = mix(0, "1")
	case *ast.Cast:
		hash, needsMore = f.of(e.X)
	case *ast.Field:
		hash, needsMore = f.of(e.X)
		hash = mix(hash, strings.ToLower(e.Name.Text))
	default:
		hash, needsMore = f.compound(e)
	}
	f.note(hash, e)
	if role := f.known[hash]; role != 0 {
		return hash, role&selected == 0
	}
	return hash, needsMore
}

func (f *fingerprinter) compound(e ast.Expr) (hash uint64, needsMore bool) {
	for _, operand := range operands(e) {
		part, needs := f.of(operand)
		hash = hash + part
		needsMore = needsMore || needs
	}
	switch e := e.(type) {
	case *ast.Op:
		if e.Op == "+" || e.Op == "*" {
			return hash + mix(0, e.Op), needsMore // Sums and products stay linear, so that their grouping does not matter.
		}
		if e.Op == "FIRST" || e.Op == "LAST" || e.Op == "ANY_VALUE" {
			return mix(hash, strings.ToLower(e.Op)), true
		}
	case *ast.Call:
		if e.Distinct {
			hash++
		}
		if builtin := f.b.Env().Builtin(e.Name.Parts.Last()).Builtin; builtin != nil && builtin.Aggregate && e.Over == nil {
			return mix(hash, cmp.Or(builtin.SameAs, builtin.Name)), true
		}
	}
	return mix(hash, ""), needsMore
}

func (f *fingerprinter) name(ref *ast.Ref) uint64 {
	m := f.input.find(ref.Parts, f.b.settings())
	if m.column == nil {
		return mix(1, strings.ToLower(ref.Parts.Last()))
	}
	hash := columnPrint(m.column)
	for _, field := range m.fields {
		f.note(hash, ref)
		hash = mix(hash, strings.ToLower(field))
	}
	return hash
}

func (f *fingerprinter) note(hash uint64, e ast.Expr) {
	if f.known[hash] != 0 {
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
			return slices.Concat(e.Args, e.Over.Exprs())
		}
		return e.Args
	case *ast.Case:
		parts := slices.Concat([]ast.Expr{e.Operand}, e.Tests, e.Results, []ast.Expr{e.Else})
		return slices.DeleteFunc(parts, func(part ast.Expr) bool { return part == nil })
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
