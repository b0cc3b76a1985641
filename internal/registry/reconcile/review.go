package reconcile

import (
	"maps"
	"slices"
	"time"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// Review is how a registry stands with its engine.
type Review struct {
	Statuses []Status
	// Risks are by the catalog's name.
	Risks map[string]Risk
	// ObservedAt is the time of the last look at the engine, which was the caller's own if Fresh.
	ObservedAt time.Time
	Fresh      bool
}

// Risk is a running catalog whose file Trino would not load at its next start, were the
// registry its own folder. Trino does not tell where that is, so every folder has such risks.
type Risk struct {
	Folder, File string
	// Connector, if it differs, and Restore give the entry the running definition. They hold no value of the entry, which may be secret.
	Connector string
	Restore   registry.Edit
}

// ReviewOf derives the review of a store's state.
func ReviewOf(store registry.Store, state *registry.State, consent Consent, fresh bool) Review {
	r := Review{Statuses: Statuses(state, consent), Risks: map[string]Risk{}, Fresh: fresh}
	if look := state.Ledger.Observed; look != nil {
		r.ObservedAt = look.At
	}
	for name := range state.Ledger.Bindings {
		if state.File(name) != "" && outlivesItsEntry(state, name) {
			r.Risks[name] = riskOf(store.String(), state, name)
		}
	}
	return r
}

func riskOf(folder string, state *registry.State, name string) Risk {
	risk := Risk{Folder: folder, File: state.File(name), Restore: registry.Edit{Set: map[string]string{}}}
	entry, isSound := state.Entries[name]
	running, isRecorded := definitionOf(name, factsOf(state, name).maker)
	if !isSound || !isRecorded {
		return risk
	}
	if entry.Connector != running.Connector {
		risk.Connector = running.Connector
	}
	desired := entry.EngineProperties()
	for key, value := range running.Properties {
		if wanted, has := desired[key]; !has || wanted != value {
			risk.Restore.Set[key] = value
		}
		delete(desired, key)
	}
	risk.Restore.Unset = slices.Sorted(maps.Keys(desired))
	return risk
}

// NeedsAttention reports an error or drift, as opposed to work not yet applied.
func (r Review) NeedsAttention() bool {
	return slices.ContainsFunc(r.Statuses, func(s Status) bool { return s.Error != "" || s.Drift != "" })
}

// IsInStep reports whether an apply left nothing to do. What a dry run plans to mend does not count.
func (r Review) IsInStep(steps []Step, dryRun bool) bool {
	isUnmended := func(s Status) bool {
		isPlanned := dryRun && s.Action != ""
		return s.Drift == Vanished || s.Error != "" && !isPlanned
	}
	isUnfinished := func(s Step) bool { return s.Outcome != Done && s.Outcome != Planned }
	return !slices.ContainsFunc(r.Statuses, isUnmended) && !slices.ContainsFunc(steps, isUnfinished)
}

// outlivesItsEntry reports whether the engine runs a managed catalog whose entry it has refused, or that
// is corrupt. An engine that loads the entries themselves when it starts would come back without it.
func outlivesItsEntry(state *registry.State, name string) bool {
	f := factsOf(state, name)
	if !f.ours() || f.seen.Failed {
		return false
	}
	if state.Corrupt[name] != nil {
		return true
	}
	return f.wanted() && f.Failure != nil && f.Failure.Version == f.entry.Version() && f.effective() != f.entry.Version()
}

// definitionOf reports false for a claim whose properties were never recorded.
func definitionOf(name string, claim *registry.Claim) (registry.Entry, bool) {
	if claim == nil {
		return registry.Entry{}, false
	}
	e := registry.Entry{Name: name, Connector: claim.Connector, Properties: claim.Properties}
	return e, e.Version() == claim.Version
}
