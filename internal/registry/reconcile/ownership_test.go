package reconcile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
)

var prune = reconcile.Consent{Prune: true}

func hideVersion(string) string { return "" }

func TestVanishedEntryWaitsForPrune(t *testing.T) {
	w := managing(t)
	require.NoError(t, os.Rename(w.file("a"), w.file("typo")))
	assert.Equal(t, statements{"create typo"}, w.apply())
	assert.Equal(t, "managed/pending/active/vanished", w.status("a"))
	assert.Empty(t, w.applyWith(own("a")))
	assert.Equal(t, statements{"drop a"}, w.applyWith(prune))
}

func TestVanishedEntryMayComeBackOrBeDropped(t *testing.T) {
	w := managing(t)
	text := w.readFile("a")
	require.NoError(t, os.Remove(w.file("a")))
	assert.Empty(t, w.apply())
	w.writeFile("a", text)
	assert.Equal(t, "managed/synced/active/", w.status("a"))

	require.NoError(t, os.Remove(w.file("a")))
	w.drop("a")
	assert.Equal(t, statements{"drop a"}, w.apply())
}

func TestGivingUpDoesNotOutliveItsReason(t *testing.T) {
	for name, change := range map[string]func(*world){
		"added again": func(w *world) {
			w.drop("a")
			w.add("a", "1")
		},
		"checked out again": func(w *world) {
			text := w.readFile("a")
			w.drop("a")
			w.writeFile("a", text)
			w.apply()
		},
		"renamed": func(w *world) { w.rename("a", "b") },
		"renamed, then back": func(w *world) {
			w.rename("a", "b")
			w.rename("b", "a")
		},
	} {
		w := managing(t)
		change(w)
		for vanishing := range w.state().Entries {
			require.NoError(t, os.Remove(w.file(vanishing)))
		}
		assert.Empty(t, w.apply(), name)
		assert.Equal(t, reconcile.Vanished, w.statuses()["a"].Drift, name)
	}
}

func TestRenameThenDropDropsTheOldName(t *testing.T) {
	w := managing(t)
	w.rename("a", "b")
	w.drop("b")
	assert.Equal(t, statements{"drop a"}, w.apply())
}

func TestCatalogInDoubtWaitsUntilTheUserOwnsIt(t *testing.T) {
	doubts := map[string]func(*world){
		"hidden version":    func(w *world) { w.report = hideVersion },
		"another cluster":   func(w *world) { w.cluster = registry.Cluster{Address: "other:8080", Node: "n2", Process: "p2"} },
		"the same address":  func(w *world) { w.cluster.Node, w.cluster.Process = "n2", "p2" },
		"the same settings": func(w *world) { w.cluster.Address, w.cluster.Process = "other:8080", "p2" },
	}
	changes := map[string]func(*world){
		"drop":   func(w *world) { w.drop("a") },
		"update": func(w *world) { w.set("a", "setting", "2") },
		"prune":  func(w *world) { require.NoError(w, os.Remove(w.file("a"))) },
	}
	for doubtName, doubt := range doubts {
		for changeName, change := range changes {
			t.Run(doubtName+"/"+changeName, func(t *testing.T) {
				w := managing(t)
				w.intrude("b", "theirs")
				doubt(w)
				assert.Empty(t, w.apply())
				change(w)
				assert.Empty(t, w.applyWith(reconcile.Consent{Prune: true, Owned: []string{"b"}}))
				assert.Contains(t, reconcile.Statuses(w.state(), prune)[0].Error, "--confirm a")
				assert.Contains(t, w.applyWith(reconcile.Consent{Prune: true, Owned: []string{"a"}}), "drop a")
			})
		}
	}
}

func TestSameClusterIsKnownByAnotherAddressOrAfterARestart(t *testing.T) {
	w := managing(t)
	w.cluster.Address = "tunnel:8080"
	w.set("a", "setting", "2")
	assert.Equal(t, updateOfA, w.apply())
	w.cluster.Process = "p2"
	w.drop("a")
	assert.Equal(t, statements{"drop a"}, w.apply())
}

func TestVisitToAnotherClusterForgetsNothing(t *testing.T) {
	w := managing(t)
	w.drop("a")
	cluster, catalogs := w.cluster, w.catalogs
	w.cluster, w.catalogs = registry.Cluster{Address: "other:8080"}, map[string]registry.Sighting{}
	assert.Empty(t, w.apply())
	w.cluster, w.catalogs = cluster, catalogs
	assert.Equal(t, statements{"drop a"}, w.apply())
}

func TestReplacementRightAfterCreateIsNotDropped(t *testing.T) {
	w := newWorld(t)
	w.add("a", "1")
	w.after = func(string) { w.intrude("a", "theirs") }
	w.apply()
	w.drop("a")
	assert.Empty(t, w.apply())
}

func TestDisownLetsACatalogInDoubtGo(t *testing.T) {
	w := managing(t)
	w.report = hideVersion
	w.drop("a")
	_, err := w.try(reconcile.Options{Disowned: []string{"a"}})
	require.NoError(t, err)
	assert.Empty(t, w.sent)
	assert.Equal(t, "adopted/synced//", w.status("a"))
}

func TestOwningTakesOverOnlyAnIdenticalCatalog(t *testing.T) {
	w := newWorld(t)
	for name, setting := range map[string]string{"same": "1", "other": "theirs"} {
		w.add(name, "1")
		w.intrude(name, setting)
	}
	assert.Empty(t, w.applyWith(own("same", "other")))
	assert.Equal(t, "managed/synced/active/", w.status("same"))
	assert.Equal(t, "adopted/error/error/", w.status("other"))
}

func TestClaimOfFormat1MustBeOwnedOnce(t *testing.T) {
	for _, stage := range []string{"sent", "accepted", "confirmed"} {
		w := newWorld(t)
		w.add("a", "1")
		w.intrude("a", "1")
		ledger := fmt.Sprintf(`{"bindings": {"a": {"claim": {"stage": %q, "connector": "tpch", "version": %q}}}}`, stage, entry("a", "1").Version())
		require.NoError(t, os.WriteFile(filepath.Join(w.store.String(), ".sqlpath", "trino.json"), []byte(ledger), 0o600))
		assert.Empty(t, w.apply(), stage)
		assert.Equal(t, "managed/synced/active/", w.status("a"), stage)

		w.set("a", "setting", "2")
		assert.Empty(t, w.apply(), "format 1 did not record the cluster")
		assert.Equal(t, updateOfA, w.applyWith(own("a")), stage)
		w.drop("a")
		assert.Equal(t, statements{"drop a"}, w.apply(), stage)
	}
}

func TestAnotherRegistrysTrialIsLeft(t *testing.T) {
	w := managing(t)
	w.intrude(registry.TrialName("theirs"), "1")
	assert.Empty(t, w.applyWith(prune))
}

func TestOwnTrialArrivingLateDoesNotBlockAnUpdate(t *testing.T) {
	w := managing(t)
	w.intrude(registry.TrialName("a"), "2")
	w.set("a", "setting", "2")
	assert.Equal(t, append(statements{"drop trial"}, updateOfA...), w.apply())
}

func TestUnknownOrContradictoryNameChangesNothing(t *testing.T) {
	w := managing(t)
	w.drop("a")
	w.add("entry", "1")
	w.intrude("theirs", "1")
	before := w.state()
	for want, options := range map[string]reconcile.Options{
		`--confirm "typo": neither`: {Consent: own("a", "typo")},
		`--disown "A": neither`:     {Disowned: []string{"A"}},
		`--disown "": neither`:      {Disowned: []string{""}, DryRun: true},
		`both name "a"`:             {Consent: own("a"), Disowned: []string{"theirs", "a"}},
	} {
		_, err := w.try(options)
		assert.ErrorContains(t, err, want)
		assert.Empty(t, w.sent, want)
		assert.Equal(t, before, w.state(), want)
	}
	delete(w.catalogs, "a") // Now only the ledger has it.
	for _, name := range []string{"a", "entry", "theirs"} {
		for _, options := range []reconcile.Options{{DryRun: true, Consent: own(name)}, {DryRun: true, Disowned: []string{name}}} {
			_, err := w.try(options)
			assert.NoError(t, err, name)
		}
	}
}
