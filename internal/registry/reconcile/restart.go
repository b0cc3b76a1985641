package reconcile

import "sqlpath.example/sqlpath.git/internal/registry"

// OutlivesItsEntry reports whether the engine runs a managed catalog whose entry it has refused, or that
// is corrupt. An engine that loads the entries themselves when it starts would come back without it.
func OutlivesItsEntry(state *registry.State, name string) bool {
	f := factsOf(state, name)
	if !f.ours() || f.seen.Failed {
		return false
	}
	if state.Corrupt[name] != nil {
		return true
	}
	return f.wanted() && f.Failure != nil && f.Failure.Version == f.entry.Version() && f.effective() != f.entry.Version()
}

// RunningDefinition returns what the engine's catalog was made from, if that was recorded. It holds no secret.
func RunningDefinition(state *registry.State, name string) (registry.Entry, bool) {
	return definitionOf(name, factsOf(state, name).maker)
}

// definitionOf reports false for a claim whose properties were never recorded.
func definitionOf(name string, claim *registry.Claim) (registry.Entry, bool) {
	if claim == nil {
		return registry.Entry{}, false
	}
	e := registry.Entry{Name: name, Connector: claim.Connector, Properties: claim.Properties}
	return e, e.Version() == claim.Version
}
