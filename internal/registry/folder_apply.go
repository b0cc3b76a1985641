package registry

import (
	"cmp"
	"context"
	"errors"
)

func (f folder) Exclusively(ctx context.Context, work func(Store) error) error {
	lock, err := f.lock(ctx, "apply.lock", errBusy)
	if err != nil {
		return blame(f, err)
	}
	defer lock.Close()
	// A statement of an apply that died may still be on its way, so its spares stay until this one is done.
	if err := f.forEachSpare(ctx, spare.restore); err != nil {
		return err
	}
	if err := work(f); err != nil {
		return err
	}
	return f.forEachSpare(ctx, spare.retire)
}

func (f folder) forEachSpare(ctx context.Context, do func(spare, Binding) error) error {
	spares, err := f.spares()
	if err != nil || len(spares) == 0 {
		return blame(f, err)
	}
	return f.whileLocked(context.WithoutCancel(ctx), func() error {
		ledger, _ := f.readLedger() // Without it, what Trino wrote passes for an edit.
		for _, s := range spares {
			if err := do(s, ledger.Bindings[s.name()]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f folder) Guard(ctx context.Context, known *State, name string, work func(*State) error) error {
	s := spare{f, cmp.Or(known.files[name], name+entrySuffix)}
	now := newState()
	err := f.whileLocked(ctx, func() error {
		if !exists(s.entryPath()) && !exists(s.path()) {
			return nil
		}
		entry, err := f.load(s.file, known.Ledger.Bindings[name])
		if err != nil {
			now.Corrupt[name] = err
			return nil
		}
		now.Entries[name] = entry
		if exists(s.path()) {
			return s.restore(known.Ledger.Bindings[name])
		}
		return s.keep()
	})
	if err != nil {
		return err
	}
	lost := work(now)
	finish := s.retire
	if lost != nil {
		finish = s.restore
	}
	err = f.whileLocked(context.WithoutCancel(ctx), func() error { return finish(known.Ledger.Bindings[name]) })
	return errors.Join(lost, err)
}
