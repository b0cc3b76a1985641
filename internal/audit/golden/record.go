package golden

import (
	"cmp"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// block is what is recorded of one statement or stored definition. All its text is as a golden file has it.
type block struct {
	// title is the kind of the statement, or the kind and name of the definition.
	title   string
	entries []entry
	// conditions are those of its errors.
	conditions []string

	// result is nil in a block that was read from a golden file.
	result *resolve.Result
}

// entry is what one reference means.
type entry struct {
	// holder is the view or function in whose body it is, if any.
	holder       string
	role         resolve.Role
	kind         resolve.Kind
	ref, meaning string

	binding *resolve.Binding
}

// The meanings that are no full name start with a parenthesis.
const (
	nothing   = "(nothing)"
	local     = "(local"
	unchecked = "(unchecked: "
)

// site is the same for the entries of references that are written alike.
type site struct {
	holder string
	role   resolve.Role
	sort   resolve.Kind
	ref    string
}

func (e entry) site() site { return site{e.holder, e.role, audit.SortOf(e.kind), e.ref} }

// blockOf records a result that was traced, with lineage.
func blockOf(title string, result *resolve.Result) *block {
	b := &block{title: title, result: result}
	for i := range result.Bindings {
		// What a star stands for is no name, and a new column of its table should fail nothing.
		if binding := &result.Bindings[i]; !binding.Implied {
			b.entries = append(b.entries, entry{
				holder: escape(nameText(audit.Holder(binding.Via))), role: binding.Role, kind: binding.Kind,
				ref: escape(refOf(binding)), meaning: escape(meaningOf(binding)), binding: binding,
			})
		}
	}
	b.entries = withoutRepeats(b.entries)
	slices.SortStableFunc(b.entries, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.holder, y.holder), rank(x.kind)-rank(y.kind), cmp.Compare(x.ref, y.ref), cmp.Compare(x.role, y.role))
	})
	for _, fault := range result.Errors {
		b.conditions = append(b.conditions, fault.Condition)
	}
	slices.Sort(b.conditions)
	b.conditions = slices.Compact(b.conditions)
	return b
}

func (b *block) isEmpty() bool { return len(b.entries)+len(b.conditions) == 0 }

// rank puts relations first, and columns last.
func rank(kind resolve.Kind) int {
	switch audit.SortOf(kind) {
	case resolve.Table:
		return 0
	case resolve.Column:
		return 2
	}
	return 1
}

// withoutRepeats lists once a name that means the same wherever it stands. Any other is listed each
// time, or one of its references could take on the meaning of another unseen.
func withoutRepeats(entries []entry) []entry {
	first, isAmbiguous := map[site]string{}, map[site]bool{}
	for _, e := range entries {
		at := e.site()
		first[at] = cmp.Or(first[at], e.meaning)
		isAmbiguous[at] = isAmbiguous[at] || first[at] != e.meaning
	}
	listed := map[site]bool{}
	return slices.DeleteFunc(entries, func(e entry) bool {
		isRepeat := listed[e.site()] && !isAmbiguous[e.site()]
		listed[e.site()] = true
		return isRepeat
	})
}

// refOf returns a reference without its case, its needless quotes, or the spaces and comments within it.
func refOf(b *resolve.Binding) string {
	if name := b.Written(); name != nil {
		return strings.ToLower(name.String())
	}
	var ref strings.Builder
	for class, span := range scan.Lexemes(b.Ref) {
		if class != scan.Comment {
			ref.WriteString(strings.ToLower(strings.ReplaceAll(b.Ref[span.Start:span.End], `"`, "'")))
		}
	}
	return phrase.Clip(ref.String(), 200)
}

func meaningOf(b *resolve.Binding) string {
	switch {
	case b.Status == resolve.Failed:
		return nothing
	case b.Kind == resolve.Column && b.Target != nil && b.Status == resolve.Bound:
		return nameText(b.Target.Parent().Child(strings.ToLower(b.Target.Last())))
	case b.Target != nil && (b.Status == resolve.Bound || b.Kind == resolve.File):
		return nameText(b.Target)
	case b.Status == resolve.Unchecked:
		return unchecked + string(b.Unchecked) + ") " + possibleNames(b)
	case b.Kind != resolve.Column:
		return local + " " + string(b.Kind) + ")"
	}
	meaning := local
	if b.Decl != (resolve.Span{}) {
		meaning += " alias"
	}
	if b.Owner != nil {
		meaning += ", of " + strings.ToLower(b.Owner.String())
	}
	return meaning + ")"
}

// possibleNames tells an unchecked name from others. No catalog has decided its case.
func possibleNames(b *resolve.Binding) string {
	var names []string
	for _, c := range audit.Possible(b) {
		names = append(names, strings.ToLower(c.Name.String()))
	}
	switch {
	case names != nil:
		return strings.Join(names, " or ")
	case b.Kind == resolve.Column:
		return lastPart(refOf(b))
	}
	return refOf(b)
}

func lastPart(ref string) string {
	if name, err := parser.ParseName(ref); err == nil {
		return name[len(name)-1:].String()
	}
	return ref
}

// nameText keeps the case of a name only where a catalog decides it. A temporary object has that of its CREATE.
func nameText(name path.Name) string {
	if len(name) > 0 && (name[0] == catalogconf.SystemCatalog || name[0] == "global_temp") {
		return strings.ToLower(name.String())
	}
	return name.String()
}
