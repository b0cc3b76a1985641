package check

import (
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/resolve"
)

// shortestSuspect keeps short names out: too many of them are one letter apart.
const shortestSuspect = 5

// maxCompared bounds the names that are listed for one file: this is a courtesy.
const maxCompared = 1 << 20

// misspelling points out an unchecked name that is one slip from something that
// is known to be where it was sought. It may well exist, so this is only a notice.
func (r *review) misspelling(b *resolve.Binding) {
	name := strings.ToLower(b.Search.Name.Last())
	// A log is of SQL that ran.
	if r.statement.Item == nil || len(name) < shortestSuspect || b.Role == resolve.Create {
		return
	}
	class := catalog.Relations
	if b.Kind == resolve.Function || b.Kind == resolve.TableFunction {
		class = catalog.Functions
	}
	var nearest string
	for _, candidate := range b.Search.Candidates {
		if *r.compared > maxCompared {
			break
		}
		full, err := parser.ParseName(candidate.Name)
		if err != nil || r.session.Catalog(full[0]) == nil {
			continue
		}
		// What is not known in full is still listed in part.
		entries, _ := r.session.Catalog(full[0]).List(r.ctx, class, full.Parent()[1:])
		*r.compared += len(entries) + 1
		for _, entry := range entries {
			if !oneSlipApart(name, strings.ToLower(entry.Name)) {
				continue
			}
			if near := full.Parent().Child(entry.Name).String(); nearest == "" || near < nearest {
				nearest = near
			}
		}
	}
	if nearest != "" {
		r.warn(possibleMisspelling, b.Span, "if it is right, "+phrase.Remedy(b.Unchecked), "%s is unchecked, and is spelt much like %s", describe(b), nearest)
	}
}

// oneSlipApart is true of a letter added, lost or changed, and of two that
// changed places. Names that differ in a digit usually do so on purpose.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (swapped || max(len(a), len(b)) == 1) && !strings.ContainsAny(a+b, "0123456789")
}
