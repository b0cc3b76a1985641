package diff

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/resolve"
)

// asLogged allows for the fact that a logged statement ran. If it fails before the change,
// then its session was not the one that it was bound in, so nothing can be said to be mended.
func asLogged(changes []Change, before *resolve.Result) []Change {
	if len(before.Errors) == 0 {
		return changes
	}
	fault := before.Errors[0]
	doubt := Change{
		Kind: WholeStatement, Ref: phrase.OneLine(before.SQL, 60), Span: fault.Span, Effect: Uncertain, When: Now,
		Doubt: FailsBefore, Cause: "the statement ran, but fails here before the change",
	}
	doubt.blame(fault)
	return append(slices.DeleteFunc(changes, func(c Change) bool { return c.Effect == Mended }), doubt)
}
