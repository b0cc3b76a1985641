package reconcile_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
)

var errDead = errors.New("the process is dead")

// world is a registry, an engine in memory, and a process that can die between them.
type world struct {
	testing.TB
	reconcile.Trino // for its statements
	store           registry.Store

	environment string
	cluster     registry.Cluster
	catalogs    map[string]registry.Sighting
	// isTrinosFolder makes the engine keep its catalogs in the registry's folder, as Trino's file store does.
	isTrinosFolder bool
	// report changes the version that the engine shows.
	report func(version string) string
	// The engine refuses the statements in refuse, and any catalog whose setting is "bad".
	// It accepts those in ignore, and does nothing.
	refuse, ignore map[string]bool
	// before and after run around a statement.
	before, after func(statement string)
	sent          []string
	// life counts down before and after each effect; at 0 nothing more happens.
	life int
	// isKilled makes death a panic, so that apply tidies nothing up.
	isKilled bool
}

func newWorld(t testing.TB) *world { return newWorldAt(t, folderInMemory(t)) }

func newWorldAt(t testing.TB, folder string) *world {
	store, err := registry.Open(folder)
	require.NoError(t, err)
	return &world{
		TB: t, store: store, environment: "test", cluster: registry.Cluster{Address: "trino:8080", Node: "n1", Process: "p1"},
		catalogs: map[string]registry.Sighting{"system": {Connector: "system"}}, report: func(v string) string { return v },
		refuse: map[string]bool{}, ignore: map[string]bool{}, before: func(string) {}, after: func(string) {}, life: -1,
	}
}

func (w *world) alive() bool {
	if w.life > 0 {
		w.life--
	}
	if w.life == 0 && w.isKilled {
		panic(errDead)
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
	look := &registry.Observation{Environment: w.environment, Cluster: w.cluster, Catalogs: maps.Clone(w.catalogs)}
	for name, seen := range look.Catalogs {
		seen.Version = w.report(seen.Version)
		if _, asked := slices.BinarySearch(versionsOf, name); !asked {
			seen.Version = ""
		}
		look.Catalogs[name] = seen
	}
	return look, w.effect(func() error { return nil })
}

func (w *world) Inspect(ctx context.Context, name string, _ registry.Binding) (*registry.Sighting, error) {
	err := w.effect(ctx.Err)
	seen, present := w.catalogs[name]
	if err != nil || !present {
		return nil, err
	}
	seen.Version = w.report(seen.Version)
	return &seen, nil
}

// statement calls every trial "trial".
func (w *world) statement(ctx context.Context, verb, name string, do func() error) error {
	text := verb + " " + name
	if registry.IsTrialName(name) {
		text = verb + " trial"
	}
	return w.effect(func() error {
		w.before(text)
		defer w.after(text)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		w.sent = append(w.sent, text)
		if w.refuse[text] {
			return &reconcile.StepError{Message: "refused"}
		}
		if w.ignore[text] {
			return nil
		}
		return do()
	})
}

func (w *world) Create(ctx context.Context, e registry.Entry) error {
	return w.statement(ctx, "create", e.Name, func() error {
		if _, taken := w.catalogs[e.Name]; taken {
			return &reconcile.StepError{Message: "taken", Taken: true}
		}
		if e.Properties["setting"] == "bad" {
			return &reconcile.StepError{Message: "bad setting"}
		}
		w.catalogs[e.Name] = sighting(e)
		if w.isTrinosFolder {
			w.storeAsTrino(e)
		}
		return nil
	})
}

func (w *world) Drop(ctx context.Context, name string) error {
	return w.statement(ctx, "drop", name, func() error {
		delete(w.catalogs, name)
		if w.isTrinosFolder {
			return os.RemoveAll(w.file(name))
		}
		return nil
	})
}

func (w *world) file(name string) string { return filepath.Join(w.store.String(), name+".properties") }

// storeAsTrino writes a file as Java does, and moves it into place.
func (w *world) storeAsTrino(e registry.Entry) {
	text := "#Tue Dec 29 21:44:49 UTC 2026\nconnector.name=" + e.Connector + "\n"
	for key, value := range e.EngineProperties() {
		text += key + "=" + strings.ReplaceAll(value, ":", `\:`) + "\n"
	}
	require.NoError(w, os.WriteFile(w.file(e.Name)+".tmp", []byte(text), 0o644))
	require.NoError(w, os.Rename(w.file(e.Name)+".tmp", w.file(e.Name)))
}

func (w *world) writeFile(name, text string) {
	require.NoError(w, os.WriteFile(w.file(name), []byte(text), 0o640))
}

func (w *world) readFile(name string) string {
	text, err := os.ReadFile(w.file(name))
	require.NoError(w, err)
	return string(text)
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

func (w *world) try(o reconcile.Options) (steps []string, err error) {
	w.sent = nil
	o.Report = func(s reconcile.Step) { steps = append(steps, string(s.Action)+" "+s.Name+" "+string(s.Outcome)) }
	_, err = reconcile.Apply(w.Context(), mortalStore{w.store, w}, w, o)
	return steps, err
}

// apply returns the statements that were sent.
func (w *world) apply() []string { return w.applyWith(reconcile.Consent{}) }

func (w *world) applyWith(consent reconcile.Consent) []string {
	_, err := w.try(reconcile.Options{Consent: consent})
	require.NoError(w, err)
	return w.sent
}

func own(names ...string) reconcile.Consent { return reconcile.Consent{Owned: names} }

// applyAndDie reports whether the process died before it was done.
func (w *world) applyAndDie(life int) (died bool) {
	w.life = life
	defer func() {
		w.life = -1
		if cause := recover(); cause != nil {
			require.Equal(w, errDead, cause)
			died = true
		}
	}()
	_, err := w.try(reconcile.Options{})
	if err != nil {
		require.ErrorIs(w, err, errDead)
	}
	return err != nil
}

func (w *world) state() *registry.State {
	state, err := reconcile.Recall(w.Context(), w.store)
	require.NoError(w, err)
	return state
}

// statuses takes a fresh look, and saves nothing.
func (w *world) statuses() map[string]reconcile.Status {
	state := w.state()
	require.NoError(w, reconcile.Refresh(w.Context(), registry.DryRun(w.store), w, state, func(err error) { w.Error(err) }))
	byName := map[string]reconcile.Status{}
	for _, s := range reconcile.Statuses(state, reconcile.Consent{}) {
		byName[s.Name] = s
	}
	return byName
}

func (w *world) status(name string) string {
	s := w.statuses()[name]
	return string(s.Provenance) + "/" + string(s.Status) + "/" + string(s.Lifecycle) + "/" + string(s.Drift)
}

// folderInMemory is a folder for a test that writes thousands of times, each
// through to the disk. Where the system has no such place, it is on the disk.
func folderInMemory(t testing.TB) string {
	dir, err := os.MkdirTemp("/dev/shm", "sqlpath-test-")
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(dir)) })
	return dir
}
