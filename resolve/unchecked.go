package resolve

import (
	"slices"

	"sqlpath.example/sqlpath.git/resolve/internal/exec"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// Unchecked returns the reasons, each once, for which the statement may touch something that Bindings lack.
// It is nil only if the whole statement was understood, and every name in it and in the bodies that it reaches is bound.
// Columns that no name stands for are among those only with [Lineage].
func (r *Result) Unchecked() (reasons []Reason) {
	add := func(applies bool, reason Reason) {
		if applies && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	add(!r.isBound || len(r.Errors) > 0, AtFault)
	add(slices.ContainsFunc(r.Warnings, func(w Warning) bool { return w.Code == HandledError }), AtFault)
	for i := range r.Bindings {
		b := &r.Bindings[i]
		add(b.Status == Failed, AtFault)
		add(b.Status == Unchecked, b.Unchecked)
	}
	add(r.Effects.RunsOutsideCode, OutsideCode)
	for _, reason := range r.gaps {
		add(true, reason)
	}
	return reasons
}

// gapsOf returns the reasons that no field of a Result shows.
func gapsOf(text subst.Text, out *exec.Outcome) (gaps []Reason) {
	if text.HasHole() { // Even in a string or a comment, its value could end that and go on as SQL.
		gaps = append(gaps, DynamicName)
	}
	if out.HasUnread {
		gaps = append(gaps, NotUnderstood)
	}
	if out.IsAbridged {
		gaps = append(gaps, Abridged)
	}
	return gaps
}
