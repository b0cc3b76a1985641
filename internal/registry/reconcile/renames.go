package reconcile

import (
	"context"
	"slices"
)

// replaceRenamed updates the catalogs whose names other entries have taken. Each that is done may free the next.
func (r *run) replaceRenamed(ctx context.Context) error {
	tried := map[string]bool{}
	for {
		left := r.plan(func(s Status) bool { return replacesRenamed(s) && !tried[s.Name] })
		free := slices.DeleteFunc(slices.Clone(left), func(t task) bool { return t.waits })
		if len(free) == 0 {
			return r.takeSteps(ctx, left)
		}
		if err := r.takeSteps(ctx, free); err != nil {
			return err
		}
		for _, t := range free {
			tried[t.Name] = true
		}
	}
}

func (r *run) mustWait(s Status) bool {
	return s.RenamedTo != "" && !r.isReady(s.RenamedTo) && !r.isInSwap(s)
}

// isReady reports whether the engine has confirmed an entry, or in a dry run would.
func (r *run) isReady(name string) bool {
	s := statusOf(r.state, name, r.Consent)
	return s.Status == Synced || r.DryRun && s.Action != ""
}

// isInSwap reports whether entries have taken each other's names, so that none can wait for the next.
func (r *run) isInSwap(first Status) bool {
	seen := map[string]bool{}
	for s := first; replacesRenamed(s) && !seen[s.Name]; s = statusOf(r.state, s.RenamedTo, r.Consent) {
		if s.RenamedTo == first.Name {
			return true
		}
		seen[s.Name] = true
	}
	return false
}
