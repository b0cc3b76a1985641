package binder_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/binder"
)

var errDead = errors.New("the process is dead")

// world is a registry, an engine in memory, and a process that can die between them.
type world struct {
	*testing.T
	binder.Trino // for its statements
	store        registry.Store

	environment string
	catalogs    map[string]registry.Sighting
	// report changes the version that the engine shows.
	report func(version string) string
	// refuse makes the engine refuse a statement, and before runs ahead of one.
	refuse map[string]bool
	before func(statement string)
	sent   []string
	// life counts down before and after each effect; at 0 nothing more happens.
	life int
}

func newWorld(t *testing.T) *world {
	store, err := registry.Open(t.TempDir())
	require.NoError(t, err)
	return &world{
		T: t, store: store, environment: "test", catalogs: map[string]registry.Sighting{"system": {Connector: "system"}},
		report: func(v string) string { return v }, refuse: map[string]bool{}, before: func(string) {}, life: -1,
	}
}

func (w *world) alive() bool {
	if w.life > 0 {
		w.life--
	}
	return w.life != 0
}

func (w *world) effect(do func() error) error {
	if !w.alive() {
		return errDead
	}
	err := do()
	if !w.alive() {
		return errDead
	}
	return err
}

func (w *world) Observe(_ context.Context, versionsOf []string) (*registry.Observation, error) {
	look := &registry.Observation{Environment: w.environment, Catalogs: maps.Clone(w.catalogs)}
	for name, seen := range look.Catalogs {
		if seen.Version = w.report(seen.Version); !slices.Contains(versionsOf, name) {
			seen.Version = ""
		}
		look.Catalogs[name] = seen
	}
	return look, w.effect(func() error { return nil })
}

func (w *world) statement(text string, do func() error) error {
	return w.effect(func() error {
		w.before(text)
		w.sent = append(w.sent, text)
		if w.refuse[text] {
			return &binder.Refusal{Message: "refused"}
		}
		return do()
	})
}

func (w *world) Create(_ context.Context, e registry.Entry) error {
	return w.statement("create "+e.Name, func() error {
		if _, taken := w.catalogs[e.Name]; taken {
			return &binder.Refusal{Message: "taken", Taken: true}
		}
		w.catalogs[e.Name] = sighting(e)
		return nil
	})
}

func (w *world) Drop(_ context.Context, name string) error {
	return w.statement("drop "+name, func() error {
		delete(w.catalogs, name)
		return nil
	})
}

type mortalStore struct {
	registry.Store
	w *world
}

func (s mortalStore) Write(ctx context.Context, decide func(*registry.State) (registry.Change, error)) error {
	return s.w.effect(func() error { return s.Store.Write(ctx, decide) })
}

func (s mortalStore) Exclusively(ctx context.Context, work func(registry.Store) error) error {
	return s.Store.Exclusively(ctx, func(registry.Store) error { return work(s) })
}

func entry(name, setting string) registry.Entry {
	return registry.Entry{Name: name, Connector: "tpch", Properties: map[string]string{"setting": setting}}
}

func sighting(e registry.Entry) registry.Sighting {
	return registry.Sighting{Connector: e.Connector, Version: e.Version()}
}

func (w *world) add(name, setting string) {
	_, err := registry.Add(w.Context(), w.store, entry(name, setting))
	require.NoError(w, err)
}

func (w *world) set(name, key, value string) {
	_, err := registry.Update(w.Context(), w.store, name, registry.Edit{Set: map[string]string{key: value}})
	require.NoError(w, err)
}

func (w *world) rename(from, to string) {
	_, err := registry.Rename(w.Context(), w.store, from, to)
	require.NoError(w, err)
}

func (w *world) drop(name string) { require.NoError(w, registry.Drop(w.Context(), w.store, name)) }

// intrude makes a catalog in the engine as someone else would.
func (w *world) intrude(name, setting string) { w.catalogs[name] = sighting(entry(name, setting)) }

func (w *world) try(o binder.Options) (steps []string, err error) {
	w.sent = nil
	o.Report = func(s binder.Step) { steps = append(steps, string(s.Action)+" "+s.Name+" "+string(s.Outcome)) }
	_, err = binder.Apply(w.Context(), mortalStore{w.store, w}, w, o)
	return steps, err
}

// apply returns the statements that were sent.
func (w *world) apply() []string {
	_, err := w.try(binder.Options{})
	require.NoError(w, err)
	return w.sent
}

// applyAndDie reports whether the process died before it was done.
func (w *world) applyAndDie(life int) bool {
	w.life = life
	_, err := w.try(binder.Options{})
	w.life = -1
	if err != nil {
		require.ErrorIs(w, err, errDead)
	}
	return err != nil
}

func (w *world) state() *registry.State {
	state, err := binder.Recall(w.Context(), w.store)
	require.NoError(w, err)
	return state
}

// statuses takes a fresh look, and saves nothing.
func (w *world) statuses() map[string]binder.Status {
	state := w.state()
	require.NoError(w, binder.Refresh(w.Context(), registry.DryRun(w.store), w, state, func(err error) { w.Error(err) }))
	byName := map[string]binder.Status{}
	for _, s := range binder.Statuses(state) {
		byName[s.Name] = s
	}
	return byName
}

func (w *world) status(name string) string {
	s := w.statuses()[name]
	return string(s.Provenance) + "/" + string(s.Status) + "/" + string(s.Lifecycle) + "/" + string(s.Drift)
}
