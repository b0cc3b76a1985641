package resolve

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/resolve/internal/bind"
	"sqlpath.example/sqlpath.git/resolve/internal/exec"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// converter turns what the engine found in the substituted text into a Result about the text as written.
type converter struct {
	written string
	shown   secret.Masked
	text    subst.Text
	locator fault.Locator
}

// newResult returns the Result of an outcome, and the error that goes with it.
func newResult(sql string, text subst.Text, out *exec.Outcome) (*Result, error) {
	defer out.Release()
	c := converter{written: sql, shown: text.Shown(sql), text: text, locator: fault.NewLocator(sql)}
	res := &Result{SQL: c.shown.Text, shown: c.shown, Columns: out.Columns, Rows: out.Rows, Errors: out.Errors, Bindings: c.bindings(out.Bindings)}
	for _, row := range res.Rows {
		for _, cell := range row {
			if cell != nil {
				*cell = subst.Restore(*cell)
			}
		}
	}
	for _, err := range res.Errors {
		err.Span, _ = c.span(ast.Span{Start: err.Span.Start, End: err.Span.End})
		err.Message, err.Hint = c.about(err.Span, err.Message), c.about(err.Span, err.Hint)
		for key, value := range err.Params {
			err.Params[key] = c.about(err.Span, value)
		}
	}
	for _, w := range out.Warnings {
		span, _ := c.span(w.Span)
		res.Warnings = append(res.Warnings, Warning{Code: w.Code, Message: c.about(span, w.Message), Span: span})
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
	case out.Outage != nil:
		return &CatalogError{Catalog: out.Outage.Catalog, Err: out.Outage.Err}
	case len(out.Errors) > 0:
		return out.Errors[0]
	}
	return nil
}

func (c *converter) span(at ast.Span) (span Span, substituted bool) {
	if !c.text.AsWritten() {
		at, substituted = c.text.Source(at)
	}
	span = Span{Start: min(at.Start, len(c.written)), End: min(at.End, len(c.written))}
	c.locator.Locate(&span)
	return span, substituted
}

// about returns what the engine says about a span. It may repeat the secrets there that could not be kept from it.
func (c *converter) about(at Span, said string) string {
	said = subst.Restore(said)
	var secrets []string
	for _, s := range c.shown.Touching(ast.Span{Start: at.Start, End: at.End}) {
		// The engine may have been given a variable's value, or any one token of a secret that lacks its quotes.
		written := c.written[s.Start:s.End]
		if !isReference(written) {
			secrets = append(secrets, written, c.written[max(s.Start, at.Start):min(s.End, at.End)])
		}
	}
	if secrets == nil {
		return said
	}
	return secret.Scrubber{}.With(secrets...).Replace(said)
}

func isReference(text string) bool {
	return strings.HasPrefix(text, "${") && strings.Index(text, "}") == len(text)-1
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
	shown := c.shown.Span(ast.Span{Start: to.Span.Start, End: to.Span.End})
	to.Ref, to.Via = c.shown.Text[shown.Start:shown.End], b.Via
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
		if b.Fixed == "" && c.shown.Touching(ast.Span{Start: to.Span.Start, End: to.Span.End}) != nil {
			to.Search.Fixed = "it holds a secret"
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
