package registry

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector/all"
)

// Add stores a new entry, and returns it as stored.
func Add(ctx context.Context, store Store, e Entry) (Entry, error) {
	if err := checkName(e.Name); err != nil {
		return Entry{}, err
	}
	e = e.clone()
	err := store.Write(ctx, func(state *State) (Change, error) {
		if err := state.vacant(e.Name); err != nil {
			return Change{}, err
		}
		return Change{Put: &e, Ledger: state.takeBack(e)}, e.complete(state)
	})
	return e, err
}

// Edit is a change to some of an entry. Edits of different keys never undo each other.
type Edit struct {
	Set   map[string]string
	Unset []string
	// Comment replaces the comment, unless it is nil.
	Comment *string
}

// Update edits an entry, and returns it as stored.
func Update(ctx context.Context, store Store, name string, edit Edit) (e Entry, err error) {
	err = store.Write(ctx, func(state *State) (Change, error) {
		e, err = state.sound(name)
		if err != nil {
			return Change{}, err
		}
		for _, key := range edit.Unset {
			if _, ok := e.Properties[key]; !ok {
				return Change{}, refuse(CodeNotFound, "catalog %q has no property %q", name, key)
			}
		}
		e = e.With(edit)
		return Change{Put: &e}, e.complete(state)
	})
	return e, err
}

// With returns an edited copy of the entry.
func (e Entry) With(edit Edit) Entry {
	e = e.clone()
	for _, key := range edit.Unset {
		delete(e.Properties, key)
	}
	e.Sealed = slices.DeleteFunc(e.Sealed, func(key string) bool {
		value, set := edit.Set[key]
		return set && value != e.Properties[key] || slices.Contains(edit.Unset, key)
	})
	maps.Copy(e.Properties, edit.Set)
	if edit.Comment != nil {
		e.Comment = *edit.Comment
	}
	return e
}

// Rename gives an entry a new name, and returns it as stored. It keeps its
// source, and Trino keeps the old name until it has confirmed the new one.
func Rename(ctx context.Context, store Store, from, to string) (e Entry, err error) {
	if err := checkName(to); err != nil {
		return Entry{}, err
	}
	err = store.Write(ctx, func(state *State) (Change, error) {
		e, err = state.sound(from)
		if err != nil {
			return Change{}, err
		}
		if err := state.vacant(to); err != nil {
			return Change{}, err
		}
		e = e.keepingSource()
		e.Name, e.Fault = to, ""
		ledger := cmp.Or(state.redirect(from, to), state.takeBack(e))
		return Change{Put: &e, Remove: from, Ledger: ledger}, state.LedgerError
	})
	return e, err
}

// keepingSource spells out a name on the server that was so far the entry's own.
func (e Entry) keepingSource() Entry {
	e = e.clone()
	_, n := e.split()
	for option, value := range all.KeepSource(catalog.Definition{Name: e.Name, Type: n.Options["type"], Properties: n.Options}) {
		e.Properties[OptionPrefix+option] = value
	}
	return e
}

// Drop removes an entry, even a corrupt one, and gives up its catalog in Trino.
// It also gives up a catalog whose entry has vanished.
func Drop(ctx context.Context, store Store, name string) error {
	return store.Write(ctx, func(state *State) (Change, error) {
		b := state.Ledger.Bindings[name]
		vanished := b.Claim != nil && !b.GivenUp && state.Successor(b) == ""
		if !state.Has(name) && !vanished {
			return Change{}, notFound(name)
		}
		return Change{Remove: name, Ledger: state.giveUp(name)}, nil
	})
}

// giveUp lets apply drop the catalogs that stand for an entry. It returns the ledger if that changed it.
func (s *State) giveUp(entry string) (changed *Ledger) {
	for name, b := range s.Ledger.Bindings {
		if name == entry || s.Successor(b) == entry {
			b.GivenUp = true
			s.Ledger.Bind(name, b)
			changed = &s.Ledger
		}
	}
	return changed
}

// takeBack undoes giveUp for a name that has an entry for Trino again. It returns the ledger if that changed it.
func (s *State) takeBack(e Entry) *Ledger {
	b := s.Ledger.Bindings[e.Name]
	if !b.GivenUp || e.Connector == LocalConnector {
		return nil
	}
	b.GivenUp = false
	s.Ledger.Bind(e.Name, b)
	return &s.Ledger
}

// redirect makes the catalogs that stand for one entry wait for another.
// It returns the ledger if that changed it.
func (s *State) redirect(from, to string) (changed *Ledger) {
	for name, b := range s.Ledger.Bindings {
		if name == from || slices.Contains(b.RenamedTo, from) {
			// The old name stays listed, in case the entry's own rename fails.
			b.RenamedTo = append(b.RenamedTo, to)
			s.Ledger.Bind(name, b)
			changed = &s.Ledger
		}
	}
	return changed
}

// complete checks an entry that is about to be stored, and copies in what it takes from others.
func (e *Entry) complete(state *State) error {
	err := e.copyCatalogSecrets(state.Entries)
	if err == nil {
		err = e.check()
	}
	if err != nil {
		return refuse(CodeInvalid, "catalog %q: %v", e.Name, err)
	}
	return nil
}

func (s *State) vacant(name string) error {
	if IsTrialName(name) {
		return refuse(CodeReserved, "the name %q is reserved for apply's trials", name)
	}
	if s.Has(name) {
		return refuse(CodeExists, "catalog %q already exists in the registry", name)
	}
	return nil
}

func (s *State) sound(name string) (Entry, error) {
	if err := s.Corrupt[name]; err != nil {
		return Entry{}, refuse(CodeCorrupt, "catalog %q is corrupt, so mend it or drop it: %v", name, err)
	}
	e, ok := s.Entries[name]
	if !ok {
		return Entry{}, notFound(name)
	}
	return e, nil
}

func notFound(name string) error { return refuse(CodeNotFound, "the registry has no catalog %q", name) }
