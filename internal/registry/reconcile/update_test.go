package reconcile_test

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
)

func TestRefusedUpdateLeavesTheCatalogRunning(t *testing.T) {
	w := managing(t)
	w.set("a", "setting", "bad")
	assert.Equal(t, statements{"create trial"}, w.apply())
	assert.Equal(t, sighting(entry("a", "1")), w.catalogs["a"])
	assert.Contains(t, w.statuses()["a"].Error, "bad setting")
	w.set("a", "setting", "2")
	assert.Equal(t, updateOfA, w.apply())
}

func TestRefusedUpdateSurvivesDeathAtEveryStep(t *testing.T) {
	t.Parallel()
	dieAtEveryStep(t, func(w *world) { w.set("a", "setting", "bad") }, func(w *world) {
		assert.Equal(t, sighting(entry("a", "1")), w.catalogs["a"])
		w.apply()
		assert.Equal(t, sighting(entry("a", "1")), w.catalogs["a"])
	})
}

// refuseAfterTrial makes the engine refuse the next catalog "a", and no later one.
func (w *world) refuseAfterTrial() {
	w.refuse["create a"] = true
	w.after = func(statement string) { delete(w.refuse, statement) }
}

func TestUpdateRefusedAfterItsTrialRestoresTheCatalog(t *testing.T) {
	w := managing(t)
	w.set("a", "setting", "2")
	w.refuseAfterTrial()
	w.apply()
	assert.Equal(t, sighting(entry("a", "1")), w.catalogs["a"])
	assert.Equal(t, "refused; its former definition runs again", w.statuses()["a"].Error)
}

func TestUpdateWhoseDropDidNothingFails(t *testing.T) {
	w := managing(t)
	w.set("a", "setting", "2")
	w.ignore["drop a"] = true
	assert.Equal(t, statements{"create trial", "drop trial", "drop a"}, w.apply())
	assert.Contains(t, w.statuses()["a"].Error, "still shows a")
}

func TestInterruptFinishesTheUpdateAndStartsNoOther(t *testing.T) {
	w := managing(t)
	w.set("a", "setting", "2")
	w.add("b", "1")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	w.after = func(statement string) {
		if statement == "drop a" {
			interrupt()
		}
	}
	_, err := reconcile.Apply(ctx, w.store, w, reconcile.Options{Report: func(reconcile.Step) {}})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, "managed/synced/active/", w.status("a"))
	assert.NotContains(t, w.catalogs, "b")
}

func TestRefusedConnectorIsStillOursAfterARestart(t *testing.T) {
	w := managing(t)
	w.catalogs["a"] = registry.Sighting{Connector: "tcph", Failed: true}
	assert.Equal(t, "managed/error/error/unloaded", w.status("a"))
	assert.Empty(t, w.apply())
	assert.Equal(t, updateOfA, w.applyWith(own("a")))
}

func TestCatalogOutlivesARefusedOrCorruptEntry(t *testing.T) {
	w := managing(t)
	risks := func() map[string]reconcile.Risk {
		return reconcile.ReviewOf(w.store, w.state(), reconcile.Consent{}, false).Risks
	}
	outlives := func(name string) bool { return risks()[name].File != "" }
	w.set("a", "setting", "bad")
	w.add("new", "bad")
	assert.False(t, outlives("a"), "it is only pending")
	w.apply()
	assert.True(t, outlives("a"))
	assert.False(t, outlives("new"), "it never ran")
	assert.Equal(t, entry("a", "1").Properties, risks()["a"].Restore.Set)
	assert.Empty(t, risks()["a"].Connector, "the running connector is the entry's")
	w.set("a", "setting", "1")
	assert.False(t, outlives("a"))
	w.writeFile("a", "conector.name=tpch")
	assert.True(t, outlives("a"))
}

func TestAReusedNameWaitsForTheRenamedCatalog(t *testing.T) {
	w := managing(t)
	running := w.catalogs["a"]
	w.rename("a", "z")
	w.add("a", "2")
	w.refuse["create z"] = true
	w.apply()
	w.apply()
	assert.Equal(t, running, w.catalogs["a"])
	assert.Equal(t, "z", w.statuses()["a"].RenamedTo)

	w.refuse = nil
	w.apply()
	assert.Equal(t, "managed/synced/active/", w.status("a"))
	assert.Equal(t, "managed/synced/active/", w.status("z"))

	require.NoError(t, os.Remove(w.file("a")))
	assert.Empty(t, w.apply(), "the new catalog was never renamed, so it waits for --prune")
}

func TestTwoEntriesCanSwapNames(t *testing.T) {
	w := managing(t)
	w.add("b", "2")
	w.apply()
	w.rename("a", "c")
	w.rename("b", "a")
	w.rename("c", "b")
	w.apply()
	assert.Equal(t, "managed/synced/active/", w.status("a"))
	assert.Equal(t, "managed/synced/active/", w.status("b"))
}
