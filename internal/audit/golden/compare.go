package golden

import (
	"cmp"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/resolve"
)

// The effects that only a test has. The others are those of diff.
const (
	Added   diff.Effect = "added"   // the golden file does not have the name
	Removed diff.Effect = "removed" // the SQL no longer has it
	// Answered is for a statement of a script whose answer is not the one that is written under it.
	Answered diff.Effect = "answered"
	Missing  diff.Effect = "missing"   // a file has no golden file
	LeftOver diff.Effect = "left-over" // a golden file has no file, or one without names
)

// WholeFile is the kind of a change that is [Missing] or [LeftOver].
const WholeFile resolve.Kind = "golden_file"

// Change is a difference from what was recorded. Its place has no position if the SQL no longer has the name.
type Change struct {
	diag.Place
	Effect diff.Effect
	Kind   resolve.Kind
	Role   resolve.Role
	Ref    string
	// Via ends with the view or function in whose body the reference is.
	Via []string
	// Before and After are full names, or else in parentheses what else it means. For [Answered] they are lines.
	Before, After      string
	Condition, Message string
	// Cause says why the new meaning won, and Binding has the search for it.
	Cause   string
	Binding *resolve.Binding

	// isRewritten says that the reference itself is another.
	isRewritten bool
}

// compare returns how a block differs from its record. Place places an offset of its statement.
func compare(was, now *block, place func(offset int) diag.Place) (changes []Change) {
	p := pairEntries(was.entries, now.entries)
	for _, pair := range p.pairs {
		if pair[0].meaning != pair[1].meaning {
			changes = append(changes, changeOf(pair[0], pair[1], place))
		}
	}
	isOfObject := func(c Change) bool { return c.Kind != resolve.Column }
	if slices.ContainsFunc(changes, isOfObject) { // Its columns and its body only follow.
		changes = slices.DeleteFunc(changes, func(c Change) bool { return !isOfObject(c) })
		follows := func(e entry) bool { return e.holder != "" || e.kind == resolve.Column }
		p.was, p.now = slices.DeleteFunc(p.was, follows), slices.DeleteFunc(p.now, follows)
	}
	for _, e := range p.now {
		changes = append(changes, changeOf(entry{}, e, place))
	}
	for _, e := range p.was {
		changes = append(changes, changeOf(e, entry{}, place))
	}
	isTold := slices.ContainsFunc(changes, func(c Change) bool { return c.Condition != "" || c.Effect == diff.Mended })
	if !isTold && !slices.Equal(was.conditions, now.conditions) {
		changes = append(changes, changeOfErrors(was, now, place))
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Or(a.Cell-b.Cell, a.Line-b.Line, a.Column-b.Column) })
	return changes
}

// changeOf takes the zero entry for a side that lacks the reference.
func changeOf(was, now entry, place func(offset int) diag.Place) Change {
	either := cmp.Or(now, was)
	c := Change{Place: place(0), Effect: effectOf(was.meaning, now.meaning), Kind: either.kind, Role: either.role, Ref: either.ref}
	c.Before, c.After = strings.TrimSuffix(was.meaning, nothing), strings.TrimSuffix(now.meaning, nothing)
	if now.meaning == nothing && was.kind != "" {
		c.Kind = was.kind
	}
	b := now.binding
	if b == nil {
		if was.holder != "" {
			c.Via = []string{was.holder}
		}
		return c
	}
	c.Place, c.Ref, c.Via, c.Binding = place(b.Span.Start), b.Ref, phrase.Names(b.Via), b
	c.isRewritten = was.ref != now.ref
	if b.Error != nil {
		c.Condition, c.Message = b.Error.Condition, b.Error.Message
	}
	switch {
	case c.Effect == diff.Rebound && b.Error != nil:
		c.Effect = diff.Broken
	case was.meaning == "":
	case c.isRewritten:
		c.Cause = "it was written " + was.ref
	default:
		c.Cause = whyNot(was.meaning, b)
	}
	return c
}

func effectOf(was, now string) diff.Effect {
	switch {
	case was == "":
		return Added
	case now == "":
		return Removed
	case now == nothing, strings.HasPrefix(now, unchecked+string(resolve.NotCreated)):
		return diff.Broken
	case strings.HasPrefix(was, unchecked), strings.HasPrefix(now, unchecked):
		return diff.Uncertain
	case was == nothing:
		return diff.Mended
	}
	return diff.Rebound
}

// whyNot says why a search no longer ends at the recorded name.
func whyNot(recorded string, b *resolve.Binding) string {
	candidates := audit.Candidates(b)
	i := slices.IndexFunc(candidates, func(c resolve.Candidate) bool { return escape(nameText(c.Name)) == recorded })
	switch {
	case b.Search == nil || strings.HasPrefix(recorded, "("):
		return ""
	case i < 0 && b.Search.ByPath:
		return "the path no longer leads to " + recorded
	case i < 0:
		return cmp.Or(b.Search.Rule, "the name no longer leads to "+recorded)
	case candidates[i].Outcome == resolve.Missing:
		return recorded + " no longer exists"
	case candidates[i].Outcome == resolve.Shadowed && b.Status == resolve.Bound:
		return b.Target.String() + " shadows " + recorded + ": " + b.Search.Rule
	}
	return phrase.Why(b.Unchecked)
}

// changeOfErrors tells of errors that came or went although no name says so, as when an INSERT no longer fits its table.
func changeOfErrors(was, now *block, place func(offset int) diag.Place) Change {
	c := Change{Place: place(0), Effect: diff.Mended, Kind: diff.WholeStatement, Ref: was.title}
	c.Condition = strings.Join(slices.DeleteFunc(slices.Clone(was.conditions), func(old string) bool { return slices.Contains(now.conditions, old) }), ", ")
	if now.result == nil {
		c.Effect = Removed
		return c
	}
	c.Ref = phrase.OneLine(now.result.SQL, 60)
	for _, fault := range slices.Backward(now.result.Errors) {
		if !slices.Contains(was.conditions, fault.Condition) {
			c.Place, c.Effect, c.Condition, c.Message = place(fault.Span.Start), diff.Broken, fault.Condition, fault.Message
		}
	}
	return c
}
