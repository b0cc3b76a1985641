package diff

import (
	"context"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// asLogged allows for the fact that a logged statement ran. If it fails before the change,
// then its session was not the one that it was bound in, so nothing can be said to be mended.
func asLogged(changes []Change, before *resolve.Result) []Change {
	if len(before.Errors) == 0 {
		return changes
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool { return c.Effect == Mended || c.Doubt == FailsBefore })
	return append(changes, failsBefore(before, "the statement ran, but fails here before the change"))
}

func failsBefore(before *resolve.Result, cause string) Change {
	fault, doubt := before.Errors[0], ofStatement(before, Uncertain)
	doubt.Span, doubt.Doubt, doubt.Cause = fault.Span, FailsBefore, cause
	doubt.blame(fault)
	return doubt
}

// undoings returns a doubt for each object that the change touches, and that a logged statement gives another shape
// than the change does. The later lines of its session find that one, so they cannot show what the change does to them.
func (r *Reach) undoings(ctx context.Context, after *resolve.Result) (changes []Change) {
	for _, d := range after.Defined {
		class, name := d.Object.Kind.Class(), workspace.FullName(d)
		if r.sides.OnlyPath || class == catalog.Namespaces || !r.differs(ctx, class, name) {
			continue
		}
		if changed, _ := workspace.Load(ctx, r.after, class, name); !sameDefinition(changed, d.Object) {
			doubt := ofStatement(after, Uncertain)
			doubt.Doubt, doubt.Cause = UndoneChange, "it defines "+name.String()+" otherwise than the change does"
			changes = append(changes, doubt)
		}
	}
	return changes
}
