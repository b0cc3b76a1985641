package diff

import (
	"cmp"
	"context"
	"slices"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// WithForks adds to a statement's changes the names that run time decides, where the change may bear
// on another of their meanings. The two results show only the meaning that they have in one state.
func (r *Reach) WithForks(ctx context.Context, changes []Change, before, after *resolve.Result, forks workspace.Forks) []Change {
	if forks == nil {
		return changes
	}
	reported := map[int]bool{}
	for _, c := range changes {
		reported[c.Span.Start] = reported[c.Span.Start] || c.Effect != Mended && c.Effect != Noted
	}
	for was, now := range pairs(before.Bindings, after.Bindings) {
		couldMean, earlier := forks.Meanings(was)
		mayMean, later := forks.Meanings(now)
		fork := cmp.Or(earlier, later)
		if fork == nil || reported[was.Span.Start] {
			continue
		}
		hidesPath := fork.Of == resolve.SearchOrder || fork.Of == resolve.AnyAspect || fork.Of == resolve.VariableValue
		// A new column of any relation may capture a name that is meant for the undecided one.
		touched := slices.ContainsFunc(before.Bindings, func(b resolve.Binding) bool { return r.touches(ctx, b) })
		if touched || hidesPath && r.movesPath && was.Search.ByPath || !startsWith(mayMean, couldMean) {
			reported[was.Span.Start] = true
			changes = append(changes, Change{
				Kind: was.Kind, Ref: was.Ref, Span: was.Span, Before: was.Target, After: now.Target, Was: was,
				Effect: Uncertain, When: Now, Doubt: RunTimeName, Cause: fork.String(),
			})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return a.Span.Start - b.Span.Start })
	return changes
}

// startsWith reports whether a search at most goes on where another gave up.
func startsWith(search, other []resolve.Candidate) bool {
	return len(search) >= len(other) && slices.EqualFunc(search[:len(other)], other, func(a, b resolve.Candidate) bool {
		return a.Current == b.Current && sameName(a, b)
	})
}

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
