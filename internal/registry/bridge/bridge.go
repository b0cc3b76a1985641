// Package bridge lets a session resolve from a registry and persist its catalog
// statements there. It translates between Trino's terms and the connectors'.
package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Registry is a store as a session sees it.
type Registry struct {
	store      registry.Store
	secretsDir string

	mu    sync.Mutex
	known map[string]pair
}

// pair is an entry, and the definition that the session has for it.
type pair struct {
	entry      registry.Entry
	definition catalog.Definition
}

// New returns a bridge to a store that was just read, and its entries as a session gets them, sorted.
// The session never sees a stored secret, and so cannot show one. File references are read from secretsDir.
func New(store registry.Store, state *registry.State, secretsDir string) (_ *Registry, definitions []catalog.Definition) {
	r := &Registry{store: store, secretsDir: secretsDir, known: map[string]pair{}}
	for _, name := range slices.Sorted(maps.Keys(state.Entries)) {
		d := shownDefinition(state.Entries[name])
		r.remember(name, state.Entries[name], d)
		definitions = append(definitions, d)
	}
	return r, definitions
}

// Resolve gives a stored or just created definition in a connector's own type and keys, with its
// secrets filled in. An error that is [catalog.ErrUnknown] leaves the catalog's names unchecked.
func (r *Registry) Resolve(stored catalog.Definition) (catalog.Definition, error) {
	secrets := registry.Secrets{Dir: r.secretsDir, Entries: r.entries()}
	entry := entryOf(stored)
	if known, ok := r.recall(stored.Name); ok && known.definition.Type == stored.Type {
		entry = known.entry.With(known.editTo(stored))
	}
	d, err := connectorDefinition(entry)
	if err != nil {
		return catalog.Definition{}, err
	}
	for _, key := range slices.Sorted(maps.Keys(d.Properties)) {
		value, err := secrets.Resolve(d.Properties[key])
		if err != nil {
			return catalog.Definition{}, fmt.Errorf("property %q: %w", trinoKey(entry, key), err)
		}
		d.Properties[key] = value
	}
	return d, nil
}

// Create persists CREATE CATALOG.
func (r *Registry) Create(ctx context.Context, d catalog.Definition) error {
	e, err := registry.Add(ctx, r.store, entryOf(d))
	if err == nil {
		r.remember(d.Name, e, d)
	}
	return asFault(err)
}

// Replace persists ALTER CATALOG, which renames the entry if d.Name is not name. It writes only what
// the statement changed, so what others have changed since the session began is kept.
func (r *Registry) Replace(ctx context.Context, name string, d catalog.Definition) (err error) {
	known, _ := r.recall(name)
	if d.Name != name { // ALTER CATALOG ... RENAME changes nothing else.
		known.entry, err = registry.Rename(ctx, r.store, name, d.Name)
	} else {
		known.entry, err = registry.Update(ctx, r.store, name, known.editTo(d))
	}
	if err == nil {
		r.remember(name, known.entry, d)
	}
	return asFault(err)
}

// Drop persists DROP CATALOG.
func (r *Registry) Drop(ctx context.Context, name string) error {
	if err := registry.Drop(ctx, r.store, name); err != nil {
		return asFault(err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.known, name)
	return nil
}

// asFault makes a refusal the statement's fault. Any other error is an outage.
func asFault(err error) error {
	if refusal, ok := errors.AsType[*registry.Refusal](err); ok {
		return &sqlerr.Error{Message: refusal.Message}
	}
	return err
}

// editTo returns the edit that a changed definition stands for.
func (p pair) editTo(d catalog.Definition) registry.Edit {
	changed := maps.Clone(d.Properties)
	maps.DeleteFunc(changed, func(key, value string) bool {
		old, had := p.definition.Properties[key]
		return had && old == value
	})
	edit := registry.Edit{Set: inTrinoTerms(p.entry, changed)}
	if len(changed) > 0 {
		maps.Copy(edit.Set, implied(p.entry.With(edit)))
	}
	if d.Comment != p.definition.Comment {
		edit.Comment = &d.Comment
	}
	return edit
}

// remember replaces what was known under a name, which d may have changed.
func (r *Registry) remember(name string, e registry.Entry, d catalog.Definition) {
	d.Properties = maps.Clone(d.Properties)
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.known, name)
	r.known[d.Name] = pair{e, d}
}

func (r *Registry) recall(name string) (pair, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p, ok := r.known[name]
	return p, ok
}

func (r *Registry) entries() map[string]registry.Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := map[string]registry.Entry{}
	for name, p := range r.known {
		entries[name] = p.entry
	}
	return entries
}
