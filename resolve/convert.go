package resolve

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/ast"
	"sqlpath.example/sqlpath.git/internal/fault"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/resolve/internal/bind"
	"sqlpath.example/sqlpath.git/resolve/internal/exec"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// converter turns what the engine found in the substituted text into a Result about the text as written.
type converter struct {
	sql     string
	text    subst.Text
	locator fault.Locator
}

// newResult returns the Result of an outcome, and the error that goes with it.
func newResult(sql string, text subst.Text, out *exec.Outcome) (*Result, error) {
	defer out.Release()
	c := converter{sql: secret.MaskSQL(sql), text: text, locator: fault.NewLocator(sql)}
	res := &Result{SQL: c.sql, Columns: out.Columns, Rows: out.Rows, Errors: out.Errors, Bindings: c.bindings(out.Bindings)}
	for _, row := range res.Rows {
		for _, cell := range row {
			if cell != nil {
				*cell = subst.Restore(*cell)
			}
		}
	}
	for _, err := range res.Errors {
		err.Span, _ = c.span(ast.Span{Start: err.Span.Start, End: err.Span.End})
		err.Message, err.Hint = subst.Restore(err.Message), subst.Restore(err.Hint)
		for key, value := range err.Params {
			err.Params[key] = subst.Restore(value)
		}
	}
	for _, w := range out.Warnings {
		span, _ := c.span(w.Span)
		res.Warnings = append(res.Warnings, Warning{Code: w.Code, Message: subst.Restore(w.Message), Span: span})
	}
	for _, d := range out.Defined {
		res.Defined = append(res.Defined, Definition{Catalog: d.Catalog, Object: d.Object})
	}
	for _, entry := range out.PathEntries {
		span, _ := c.span(entry.Span)
		res.PathEntries = append(res.PathEntries, PathEntry{Name: entry.Name, Span: span})
	}
	return res, errorOf(out)
}

func errorOf(out *exec.Outcome) error {
	switch {
	case out.Failure != nil:
		return &CatalogError{Catalog: out.Failure.Catalog, Err: out.Failure.Err}
	case len(out.Errors) > 0:
		return out.Errors[0]
	}
	return nil
}

func (c *converter) span(at ast.Span) (span Span, substituted bool) {
	if c.text.Edits != nil {
		at, substituted = c.text.Source(at)
	}
	span = Span{Start: min(at.Start, len(c.sql)), End: min(at.End, len(c.sql))}
	c.locator.Locate(&span)
	return span, substituted
}

// bindings puts the bindings in the order of the text. A clause that is bound
// twice, such as a named window, is listed once.
func (c *converter) bindings(found []bind.Binding) []Binding {
	const indexBits = 32
	order := make([]uint64, 0, 256) // on the stack, for all but long statements
	for i := range found {
		order = append(order, uint64(found[i].Span.Start)<<indexBits|uint64(i))
	}
	slices.Sort(order)
	bindings := make([]Binding, 0, len(found))
	var first *bind.Binding // at the current position
	for _, key := range order {
		b := &found[uint32(key)]
		if first == nil || first.Span != b.Span {
			first = b
		} else if b.Ref == "" && first.Kind == b.Kind && first.Target == b.Target && first.Status == b.Status {
			continue
		}
		bindings = bindings[:len(bindings)+1]
		c.binding(&bindings[len(bindings)-1], b)
	}
	return bindings
}

var statuses = [...]Status{lookup.Missing: Failed, lookup.Found: Bound, lookup.Unknown: Unchecked, lookup.Failed: Failed}

func (c *converter) binding(to *Binding, b *bind.Binding) {
	var substituted bool
	to.Span, substituted = c.span(b.Span)
	to.Kind, to.Role, to.Status = Kind(b.Kind), Role(b.Role), statuses[b.Status]
	to.Ref, to.Via = c.sql[to.Span.Start:to.Span.End], b.Via
	if b.Ref != "" {
		to.Ref = subst.Restore(b.Ref)
	}
	if to.Status != Failed {
		to.Target, to.Object = b.Target, b.Object
	}
	if to.Status == Unchecked {
		to.Unchecked = Reason(b.Reason)
	}
	if c.text.Edits != nil {
		to.Target = subst.Restore(to.Target)
	}
	if b.Search != nil {
		to.Search = newSearch(b.Search, b.Fixed)
		if substituted && b.Fixed == "" {
			to.Search.Fixed = "it comes from a ${variable}"
		}
	}
}

func newSearch(s *lookup.Search, fixed string) *Search {
	search := &Search{Name: s.Name, Rule: s.Rule, ByPath: s.ByPath, Frozen: s.Frozen, Fixed: fixed, Candidates: make([]Candidate, len(s.Candidates))}
	for i, candidate := range s.Candidates {
		search.Candidates[i] = Candidate{Name: subst.Restore(candidate.Name), Outcome: Outcome(candidate.Outcome), Current: candidate.Current}
	}
	return search
}
