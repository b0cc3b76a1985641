package binder

import (
	"cmp"
	"context"
	"errors"

	"sqlpath.example/sqlpath.git/internal/registry"
)

func (r *run) take(ctx context.Context, planned Status, e registry.Entry) error {
	if planned.Action != Create {
		if err := r.drop(ctx, planned); err != nil {
			return err
		}
	}
	if planned.Action == Drop {
		return nil
	}
	return r.create(ctx, e, planned.Action == Update)
}

func concurrentChange() error {
	return &Refusal{Message: string(registry.CodeConcurrentChange) + ": someone changed it while apply ran; apply again"}
}

// drop looks once more first: the catalog may have become someone else's, and
// its entry may have changed, while earlier steps ran.
func (r *run) drop(ctx context.Context, planned Status) error {
	name := planned.Name
	if err := r.lookAt(ctx, name, false); err != nil {
		return err
	}
	now := statusOf(r.state, name)
	if !now.Present {
		return nil
	}
	if now.Action != planned.Action || now.Desired != planned.Desired || now.RenamedTo != planned.RenamedTo {
		return concurrentChange()
	}
	err := r.engine.Drop(ctx, name)
	refusal, refused := errors.AsType[*Refusal](err)
	if err != nil && !refused {
		return err
	}
	return cmp.Or(r.record(ctx, func(state *registry.State) error {
		var b registry.Binding
		if refused {
			b = state.Ledger.Bindings[name]
			b.Failure = &registry.Failure{Version: planned.Desired, Message: refusal.Message}
		} else {
			see(state, name, nil)
		}
		state.Ledger.Bind(name, b)
		return nil
	}), err)
}

func (r *run) create(ctx context.Context, e registry.Entry, replaces bool) error {
	earlier, err := r.claim(ctx, e, replaces)
	if err != nil {
		return err
	}
	err = r.engine.Create(ctx, e)
	refusal, refused := errors.AsType[*Refusal](err)
	switch {
	case refused:
		return r.afterRefusal(ctx, e, refusal, earlier)
	case err != nil:
		return err
	}
	return r.confirm(ctx, e)
}

// claim records the intent to create a catalog. It returns an earlier claim
// whose statement may still be on its way through the engine. Once an update
// has dropped a catalog it is put back, whatever has become of the entry.
func (r *run) claim(ctx context.Context, e registry.Entry, replaces bool) (earlier *registry.Claim, err error) {
	err = r.record(ctx, func(state *registry.State) error {
		f := factsOf(state, e.Name)
		if !replaces && (!f.wanted() || f.entry.Version() != e.Version()) {
			return concurrentChange()
		}
		if f.Claim != nil && f.Claim.Stage != registry.Confirmed {
			earlier = f.Claim
		}
		state.Ledger.Bind(e.Name, registry.Binding{Claim: newClaim(e)})
		return nil
	})
	return earlier, err
}

func (r *run) confirm(ctx context.Context, e registry.Entry) error {
	if err := r.rebind(ctx, e.Name, func(b *registry.Binding) {
		b.Claim = newClaim(e)
		b.Claim.Stage = registry.Accepted
	}); err != nil {
		return err
	}
	err := r.lookAt(ctx, e.Name, true)
	if err != nil || factsOf(r.state, e.Name).ours() {
		return err
	}
	unconfirmed := &Refusal{Message: "Trino accepted CREATE CATALOG, but does not show the catalog: may this user see it?"}
	return cmp.Or[error](r.rebind(ctx, e.Name, func(b *registry.Binding) { b.Failure = failure(e, unconfirmed) }), unconfirmed)
}

// afterRefusal looks before it gives up the claim, because an engine that is
// shutting down can fail a statement that took effect.
func (r *run) afterRefusal(ctx context.Context, e registry.Entry, refusal *Refusal, earlier *registry.Claim) error {
	if refusal.Taken {
		if err := r.rebind(ctx, e.Name, func(b *registry.Binding) { b.Claim = earlier }); err != nil {
			return err
		}
	}
	if err := r.lookAt(ctx, e.Name, false); err != nil {
		return err
	}
	f := factsOf(r.state, e.Name)
	if f.ours() && f.Claim.Version == e.Version() {
		return nil
	}
	if f.present {
		return refusal
	}
	return cmp.Or[error](r.rebind(ctx, e.Name, func(b *registry.Binding) { b.Claim, b.Failure = nil, failure(e, refusal) }), refusal)
}

func failure(e registry.Entry, refusal *Refusal) *registry.Failure {
	return &registry.Failure{Version: e.Version(), Message: refusal.Message}
}

func (r *run) rebind(ctx context.Context, name string, change func(*registry.Binding)) error {
	return r.record(ctx, func(state *registry.State) error {
		b := state.Ledger.Bindings[name]
		change(&b)
		state.Ledger.Bind(name, b)
		return nil
	})
}

// lookAt observes one catalog and settles its binding. Trino does not promise
// to keep its hash, so the version that it shows for a catalog just made counts too.
func (r *run) lookAt(ctx context.Context, name string, justMade bool) error {
	look, err := r.engine.Observe(ctx, []string{name})
	if err != nil {
		return err
	}
	return r.record(ctx, func(state *registry.State) error {
		see(state, name, look.Catalogs)
		if claim := state.Ledger.Bindings[name].Claim; justMade && claim != nil {
			addAlias(claim, look.Catalogs[name].Version)
		}
		settle(state, name)
		return nil
	})
}

// see updates the last look for one name.
func see(state *registry.State, name string, catalogs map[string]registry.Sighting) {
	look := state.Ledger.Observed
	if look == nil || look.Catalogs == nil {
		return
	}
	delete(look.Catalogs, name)
	if seen, ok := catalogs[name]; ok {
		look.Catalogs[name] = seen
	}
}
