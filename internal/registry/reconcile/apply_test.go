package reconcile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
)

type statements = []string

var updateOfA = statements{"create trial", "drop trial", "drop a", "create a"}

// managing returns a world whose catalog "a" is in step.
func managing(t *testing.T) *world {
	w := newWorld(t)
	w.add("a", "1")
	require.Equal(t, statements{"create a"}, w.apply())
	return w
}

func TestLifecycle(t *testing.T) {
	w := newWorld(t)
	w.add("a", "1")
	assert.Equal(t, "managed/pending/provisioning/", w.status("a"))
	assert.Equal(t, statements{"create a"}, w.apply())
	assert.Equal(t, "managed/synced/active/", w.status("a"))
	w.set("a", "sqlpath.timeout", "1s")
	assert.Empty(t, w.apply())

	w.set("a", "setting", "2")
	assert.Equal(t, "managed/pending/updating/", w.status("a"))
	assert.Equal(t, updateOfA, w.apply())

	w.rename("a", "b")
	w.rename("b", "c")
	assert.Equal(t, "c", w.statuses()["a"].RenamedTo)
	assert.Equal(t, statements{"create c", "drop a"}, w.apply())

	w.drop("c")
	assert.Equal(t, "managed/disabled/deprovisioning/", w.status("c"))
	assert.Equal(t, statements{"drop c"}, w.apply())
	assert.Empty(t, w.statuses())
	assert.Empty(t, w.state().Ledger.Bindings)
}

func TestOthersCatalogsAreNeverTouched(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"theirs", "clash", "same"} {
		w.intrude(name, "theirs")
	}
	w.add("clash", "ours")
	w.add("same", "theirs")
	assert.Empty(t, w.apply())
	assert.Equal(t, "adopted/synced//", w.status("theirs"))
	assert.Equal(t, "adopted/synced//", w.status("same"))
	assert.Equal(t, "adopted/error/error/", w.status("clash"))
	w.set("same", "setting", "changed")
	w.drop("clash")
	assert.Empty(t, w.apply())
	w.drop("same")
	assert.Empty(t, w.apply())
}

func TestDrift(t *testing.T) {
	w := managing(t)
	delete(w.catalogs, "a")
	assert.Equal(t, "managed/pending/active/missing", w.status("a"))
	assert.Equal(t, statements{"create a"}, w.apply())

	w.catalogs["a"] = registry.Sighting{Connector: "tpch", Failed: true}
	assert.Equal(t, "managed/error/error/unloaded", w.status("a"))
	assert.Empty(t, w.apply(), "it shows no version, so it may be someone else's")
	assert.Equal(t, updateOfA, w.applyWith(own("a")))

	w.intrude("a", "theirs")
	assert.Equal(t, "adopted/error/error/replaced", w.status("a"))
	w.drop("a")
	assert.Empty(t, w.apply())
}

func TestLosingTheRaceToCreate(t *testing.T) {
	w := newWorld(t)
	w.add("a", "1")
	w.before = func(string) { w.intrude("a", "1") }
	w.apply()
	w.drop("a")
	assert.Empty(t, w.apply(), "even an identical catalog is theirs")
}

func TestOwnStatementArrivingLate(t *testing.T) {
	w := newWorld(t)
	w.add("a", "1")
	for life := 1; w.state().Ledger.Bindings["a"].Next == nil; life++ {
		w.applyAndDie(life)
	}
	w.before = func(string) { w.intrude("a", "1") }
	assert.Equal(t, statements{"create a"}, w.apply())
	assert.Equal(t, "managed/synced/active/", w.status("a"))
}

func TestChangesWhileApplyRuns(t *testing.T) {
	w := managing(t)
	w.add("y", "1")
	w.add("z", "1")
	w.apply()
	w.add("b", "1")
	w.add("c", "1")
	w.set("y", "setting", "2")
	w.drop("z")
	w.drop("a")
	w.before = func(string) {
		w.before = func(string) {}
		w.set("c", "setting", "2")
		w.intrude("y", "theirs")
		w.intrude("z", "theirs")
		w.add("a", "1")
	}
	steps, err := w.try(reconcile.Options{})
	require.NoError(t, err)
	assert.Equal(t, statements{"create b", "create trial", "drop trial"}, w.sent)
	assert.Equal(t, []string{"create b done", "create c failed", "update y failed", "drop z failed"}, steps)
}

func TestRefusalsAreKeptAndRetried(t *testing.T) {
	w := managing(t)
	w.rename("a", "b")
	w.add("c", "1")
	w.refuse["create b"] = true
	assert.Equal(t, statements{"create b", "create c"}, w.apply(), "the old name stays")
	assert.Equal(t, "managed/error/error/", w.status("b"))
	w.set("b", "setting", "mended")
	assert.Equal(t, "managed/pending/provisioning/", w.status("b"))

	w.refuse = map[string]bool{"drop a": true}
	assert.Equal(t, statements{"create b", "drop a"}, w.apply())
	assert.Equal(t, "refused", w.statuses()["a"].Error)
	w.refuse = nil
	assert.Equal(t, statements{"drop a"}, w.apply())
}

func TestWhatCannotBeSentLeavesTheCatalogRunning(t *testing.T) {
	w := managing(t)
	w.set("a", "password", "literal")
	assert.Empty(t, w.apply())
	assert.Contains(t, w.statuses()["a"].Error, "'password=${ENV:A_PASSWORD}'")

	require.NoError(t, os.WriteFile(filepath.Join(w.store.String(), "a.properties"), nil, 0o600))
	assert.Empty(t, w.apply(), "a corrupt entry is not a dropped one")
	assert.Equal(t, "managed/error/error/", w.status("a"))
}

func TestDryRun(t *testing.T) {
	w := managing(t)
	w.rename("a", "b")
	before := w.state()
	steps, err := w.try(reconcile.Options{DryRun: true})
	require.NoError(t, err)
	assert.Equal(t, []string{"create b planned", "drop a planned"}, steps)
	assert.Empty(t, w.sent)
	assert.Equal(t, before, w.state())
}

func TestEngineWithOtherVersions(t *testing.T) {
	for name, report := range map[string]func(string) string{
		"hidden":       func(string) string { return "" },
		"another hash": func(v string) string { return "new-" + v },
	} {
		w := newWorld(t)
		w.report = report
		w.intrude("theirs", "1")
		w.add("theirs", "1")
		w.add("a", "1")
		assert.Equal(t, statements{"create a"}, w.apply(), name)
		assert.Empty(t, w.apply(), name)
		w.drop("a")
		w.drop("theirs")
		assert.Empty(t, w.apply(), name)
		assert.Equal(t, statements{"drop a"}, w.applyWith(own("a", "theirs")), name)
	}
}

func TestRestartTrimsValues(t *testing.T) {
	w := newWorld(t)
	w.add("a", " 1\n")
	w.apply()
	w.intrude("a", "1")
	assert.Equal(t, "managed/synced/active/", w.status("a"))
}

func TestAnotherCluster(t *testing.T) {
	w := managing(t)
	w.drop("a")
	w.environment = "staging"
	_, err := w.try(reconcile.Options{})
	require.ErrorIs(t, err, reconcile.ErrOtherCluster)
	_, err = w.try(reconcile.Options{NewCluster: true})
	require.NoError(t, err)
	assert.Empty(t, w.sent)
	assert.Equal(t, "adopted/synced//", w.status("a"))
}

func TestStatementsQuoteEverything(t *testing.T) {
	e := registry.Entry{Name: "select", Connector: "tpch", Properties: map[string]string{
		`k"; --`: "'); DROP CATALOG x; --\n", "p": "@baleia-secret[env:P]", "sqlpath.timeout": "1s",
	}}
	assert.Equal(t, statements{
		`CREATE CATALOG "select" USING tpch WITH ("k""; --" = '''); DROP CATALOG x; --` + "\n" + `', "p" = '${ENV:P}')`,
	}, reconcile.Trino{}.Statements(reconcile.Create, e))
	assert.Equal(t, statements{`DROP CATALOG IF EXISTS "select"`}, reconcile.Trino{}.Statements(reconcile.Drop, e))
}

func TestPlainNameIsNotQuoted(t *testing.T) {
	assert.Equal(t, statements{"DROP CATALOG IF EXISTS a"}, reconcile.Trino{}.Statements(reconcile.Drop, entry("a", "1")))
}

func TestStatementThatChangedNothingIsNotDone(t *testing.T) {
	for ignored, c := range map[string]struct {
		change func(*world)
		step   string
	}{
		"create b":   {func(w *world) { w.add("b", "1") }, "create b failed"},
		"drop a":     {func(w *world) { w.drop("a") }, "drop a failed"},
		"drop trial": {func(w *world) { w.set("a", "setting", "2") }, "update a failed"},
	} {
		w := managing(t)
		c.change(w)
		w.ignore[ignored] = true
		steps, err := w.try(reconcile.Options{})
		require.NoError(t, err)
		assert.Equal(t, []string{c.step}, steps)
		assert.Equal(t, sighting(entry("a", "1")), w.catalogs["a"])
		w.ignore = nil
		w.requireConvergence()
	}
}

func TestLedgerHoldsNoSecret(t *testing.T) {
	const planted = "planted-in-an-entry"
	w := managing(t)
	w.set("a", "sqlpath.token", planted)
	w.set("a", "setting", "2")
	for _, key := range []string{"gcs.json-key", "header.X-Team", "azure.sas-key"} {
		name := key[:3]
		w.add(name, "1")
		w.set(name, key, planted)
	}
	w.add("url", "https://lake/?x_token="+planted)
	assert.Equal(t, updateOfA, w.apply())
	ledger, err := os.ReadFile(filepath.Join(w.store.String(), ".sqlpath", "trino.json"))
	require.NoError(t, err)
	assert.Contains(t, string(ledger), `"setting": "2"`)
	assert.NotContains(t, string(ledger), planted)
}
