package reconcile

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// ErrOtherCluster says that the registry's catalogs are in another cluster than the one given.
var ErrOtherCluster = errors.New("this is not the cluster that the registry drives")

// Recall returns the registry's state, with the last look at the engine.
func Recall(ctx context.Context, store registry.Store) (*registry.State, error) {
	state, err := store.Read(ctx)
	if err != nil {
		return nil, err
	}
	return state, state.LedgerError
}

// Refresh looks at the engine, and puts what it sees in state and in the store.
// If only the look fails, state is as it was. If only storing it fails, as for
// a user who may not write, that is passed to warn.
func Refresh(ctx context.Context, store registry.Store, engine Engine, state *registry.State, warn func(error)) error {
	look, err := engine.Observe(ctx, knownNames(state))
	if err != nil {
		return err
	}
	if err := checkCluster(state.Ledger, look); err != nil {
		return err
	}
	before := state.Ledger
	state.Ledger.Observed = look
	err = store.Write(ctx, func(now *registry.State) (registry.Change, error) {
		if now.LedgerError != nil || !reflect.DeepEqual(now.Ledger, before) { // An apply has seen something newer.
			return registry.Change{}, nil
		}
		return registry.Change{Ledger: &state.Ledger}, nil
	})
	if err != nil {
		warn(fmt.Errorf("this look at Trino was not saved: %w", err))
	}
	return nil
}

func checkCluster(ledger registry.Ledger, look *registry.Observation) error {
	if len(ledger.Bindings) == 0 || ledger.Observed == nil || ledger.Observed.Environment == look.Environment {
		return nil
	}
	return fmt.Errorf("%w: its node.environment is %q, not %q", ErrOtherCluster, look.Environment, ledger.Observed.Environment)
}

// settle brings a binding up to date with the last look. It confirms a claim
// that the engine bears out, and forgets one on a catalog that is someone
// else's or that is gone and no longer wanted. A look at another cluster shows neither.
func settle(state *registry.State, name string, consent Consent) {
	f := factsOf(state, name)
	isBorneOut := f.maker != nil && f.seen.Version != ""
	canBeTakenOver := f.foreign() && f.showsEntry() && f.entry.CheckSendable() == nil
	isOver := !f.present && !f.wanted() && state.Corrupt[name] == nil
	switch {
	case isBorneOut && (f.doubt() == "" || consent.owns(name)):
		claim := *f.maker
		claim.Cluster = f.cluster
		if f.wanted() && f.entry.Version() == claim.Version && f.entry.CheckSendable() == nil {
			claim.Properties = f.entry.EngineProperties()
		}
		f.Claim, f.Next = &claim, nil
	case canBeTakenOver && consent.owns(name):
		f.Binding = registry.Binding{Claim: newClaim(f.entry, f.cluster)}
	case f.isElsewhere():
		return
	case f.foreign() || isOver:
		f.Binding = registry.Binding{}
	}
	state.Ledger.Bind(name, f.Binding)
}
