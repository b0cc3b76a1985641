package reconcile

import (
	"cmp"
	"context"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// createOrRestore falls back on the definition that last ran under the name.
func (r *run) createOrRestore(ctx context.Context, e registry.Entry) error {
	err := r.create(ctx, e)
	f := factsOf(r.state, e.Name)
	if err == nil || f.present || f.Claim == nil || f.Claim.Version == e.Version() {
		return err
	}
	former, isRecorded := definitionOf(e.Name, f.Claim)
	if !isRecorded {
		return err
	}
	restoreErr := r.create(ctx, former)
	switch {
	case isLost(err): // The first statement may yet run.
		r.setNext(e.Name, f.Next)
		return err
	case restoreErr == nil:
		return &StepError{Message: err.Error() + "; its former definition runs again"}
	case isLost(restoreErr):
		return restoreErr
	}
	return &StepError{Message: err.Error() + "; nor could its former definition be restored: " + restoreErr.Error()}
}

// create goes by what the engine shows afterwards: one that is shutting down
// can fail a statement that took effect.
func (r *run) create(ctx context.Context, e registry.Entry) error {
	earlier := r.state.Ledger.Bindings[e.Name].Next
	claim := r.claimFor(e)
	r.setNext(e.Name, claim)
	answer := r.engine.Create(ctx, e)
	refusal := asStepError(answer)
	if refusal != nil && refusal.Taken {
		// Even an identical catalog is not from this statement, though it may be from an earlier apply's.
		r.setNext(e.Name, earlier)
	}
	if err := r.observe(ctx, e.Name); err != nil {
		if isLost(answer) {
			return answer
		}
		return err
	}
	if answer == nil {
		r.accept(e.Name, claim)
	}
	settle(r.state, e.Name, r.Consent)
	f := factsOf(r.state, e.Name)
	if f.runs(claim) && (answer == nil || f.doubt() == "") {
		r.setFailure(e.Name, nil)
		return nil
	}
	if refusal != nil && !f.present {
		r.setNext(e.Name, nil)
	}
	return cmp.Or[error](answer, &StepError{Message: "Trino accepted CREATE CATALOG, but does not show " + e.Name + " running as it was sent"})
}

// accept takes the catalog that the engine shows right after a CREATE for that
// statement's. Trino does not promise to keep its hash, so a new version counts too.
func (r *run) accept(name string, claim *registry.Claim) {
	f := factsOf(r.state, name)
	isAsSent := claim.Has(f.seen.Version)
	isStillFormer := !isAsSent && f.Claim.Has(f.seen.Version) && f.Claim.Version != claim.Version
	if !f.present || f.seen.Connector != claim.Connector || isStillFormer {
		return
	}
	if !isAsSent {
		claim.Unexpected = f.seen.Version
	}
	r.state.Ledger.Bind(name, registry.Binding{Claim: claim})
}

func (r *run) claimFor(e registry.Entry) *registry.Claim {
	return newClaim(e, r.state.Ledger.Observed.Cluster)
}

func (r *run) setNext(name string, claim *registry.Claim) {
	b := r.state.Ledger.Bindings[name]
	b.Next = claim
	r.state.Ledger.Bind(name, b)
}
