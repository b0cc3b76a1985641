package reconcile

import (
	"cmp"
	"context"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// take carries out one task. What it learns is in the ledger, which the caller saves.
func (r *run) take(ctx context.Context, t task) error {
	if registry.IsTrialName(t.Name) {
		return r.drop(ctx, t.Name)
	}
	if t.Action == Update {
		if err := r.try(ctx, t.entry); err != nil {
			return r.noteFailure(t, err)
		}
	}
	var outcome error
	err := r.store.Guard(ctx, r.state, t.Name, func(now *registry.State) error {
		outcome = r.act(ctx, t, now)
		if isLost(outcome) {
			return outcome
		}
		return nil
	})
	return cmp.Or(err, outcome)
}

// act looks once more first: the entry may have changed, and the catalog may
// have become someone else's, while earlier steps ran.
func (r *run) act(ctx context.Context, t task, now *registry.State) error {
	changed := &StepError{Message: string(registry.CodeConcurrentChange) + ": someone changed it while apply ran; apply again"}
	if now.Corrupt[t.Name] != nil || statusOf(now, t.Name, r.Consent).Desired != t.Desired {
		return changed
	}
	if t.Action == Create {
		return r.noteFailure(t, r.createOrRestore(ctx, t.entry))
	}
	if err := r.lookAt(ctx, t.Name); err != nil {
		return err
	}
	status := statusOf(r.state, t.Name, r.Consent)
	if status.Present && (status.Action != t.Action || status.RenamedTo != t.RenamedTo) {
		return changed
	}
	var dropped error
	if status.Present {
		dropped = r.drop(ctx, t.Name)
	}
	if t.Action == Drop || asStepError(dropped) != nil {
		return r.noteFailure(t, dropped)
	}
	// A drop that was not answered may have run, and a create does no harm if it has not.
	if err := r.createOrRestore(ctx, t.entry); err != nil {
		return r.noteFailure(t, cmp.Or(dropped, err))
	}
	return nil
}

// noteFailure keeps a refusal for status to show, and returns err.
func (r *run) noteFailure(t task, err error) error {
	if refusal := asStepError(err); refusal != nil {
		r.setFailure(t.Name, &registry.Failure{Version: t.Desired, Message: refusal.Message})
	}
	return err
}

func (r *run) setFailure(name string, failure *registry.Failure) {
	b := r.state.Ledger.Bindings[name]
	b.Failure = failure
	r.state.Ledger.Bind(name, b)
}

func trialOf(e registry.Entry) registry.Entry {
	e.Name = registry.TrialName(e.Name)
	return e
}

// try has the engine load a definition under another name, while the catalog still runs.
func (r *run) try(ctx context.Context, e registry.Entry) error {
	trial := trialOf(e)
	if factsOf(r.state, trial.Name).present { // It came late, from an apply that died.
		if err := r.drop(ctx, trial.Name); err != nil {
			return err
		}
	}
	err := r.create(ctx, trial)
	if isLost(err) || factsOf(r.state, trial.Name).present {
		err = cmp.Or(err, r.drop(ctx, trial.Name))
	}
	if refusal := asStepError(err); refusal != nil {
		return &StepError{Message: refusal.Message + "; this was a trial, and the catalog is left as it was"}
	}
	return err
}

// drop goes by what the engine shows afterwards, and not by its answer.
func (r *run) drop(ctx context.Context, name string) error {
	answer := r.engine.Drop(ctx, name)
	if isLost(answer) {
		return answer
	}
	if err := r.lookAt(ctx, name); err != nil {
		return err
	}
	if !factsOf(r.state, name).ours() {
		return nil
	}
	return cmp.Or[error](answer, &StepError{Message: "Trino accepted DROP CATALOG, but still shows " + name})
}

// lookAt observes one catalog and settles its binding.
func (r *run) lookAt(ctx context.Context, name string) error {
	if err := r.observe(ctx, name); err != nil {
		return err
	}
	settle(r.state, name, r.Consent)
	return nil
}

// observe updates the last look for one name.
func (r *run) observe(ctx context.Context, name string) error {
	seen, err := r.engine.Inspect(ctx, name, r.state.Ledger.Bindings[name])
	if err != nil {
		return err
	}
	catalogs := r.state.Ledger.Observed.Catalogs
	delete(catalogs, name)
	if seen != nil {
		catalogs[name] = *seen
	}
	return nil
}
