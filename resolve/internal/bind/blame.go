package bind

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// site is an offset in one text: the statement, or the frame that has the anchor.
type site struct {
	anchor *ast.Span
	start  int
}

// Blame gives each binding the one of errs that it raises. The errors of a body
// all stand at the outermost reference, so a name in a body goes by its site.
func (b Binder) Blame(errs []*sqlerr.Error) {
	if len(errs) == 0 {
		return
	}
	byStart, bySite := map[int]*sqlerr.Error{}, map[site]*sqlerr.Error{}
	for _, err := range slices.Backward(errs) {
		byStart[err.Span.Start] = err
	}
	for _, f := range slices.Backward(b.findings) {
		if f.site.anchor != nil && slices.Contains(errs, f.err) {
			bySite[f.site] = f.err
		}
	}
	for i := range b.Bindings {
		binding := &b.Bindings[i]
		binding.Err = bySite[binding.site]
		inStatement := binding.site.anchor == nil
		unresolved := binding.Status == lookup.Failed || binding.Status == lookup.Missing
		if binding.Err == nil && (inStatement || unresolved) {
			binding.Err = byStart[binding.Span.Start]
		}
	}
}
