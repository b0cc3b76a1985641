package reconcile_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
)

// isTheirs tells the catalogs that intrude made with the setting "theirs".
func (w *world) isTheirs(name string) bool {
	return w.catalogs[name] == sighting(entry(name, "theirs"))
}

// requireTruth holds each status against what the engine really has.
func (w *world) requireTruth() {
	statuses := w.statuses()
	for name := range w.catalogs {
		if name != "system" {
			require.Equal(w, w.isTheirs(name), statuses[name].Provenance == reconcile.Adopted, name)
		}
	}
	for name, e := range w.state().Entries {
		require.Equal(w, w.catalogs[name] == sighting(e), statuses[name].Status == reconcile.Synced, name)
	}
}

func (w *world) requireConvergence() {
	w.apply()
	w.requireTruth()
	entries := w.state().Entries
	for name, e := range entries {
		require.True(w, w.isBlocked(name) || w.catalogs[name] == sighting(e), name)
	}
	for name := range w.statuses() {
		_, wanted := entries[name]
		require.True(w, wanted || w.isBlocked(name), name)
	}
	require.Empty(w, w.apply())
}

// isBlocked reports whether someone else has a name, or the one that its catalog was renamed to.
func (w *world) isBlocked(name string) bool {
	renamedTo := w.statuses()[name].RenamedTo
	return w.isTheirs(name) || renamedTo != "" && w.isBlocked(renamedTo)
}

func TestDeathAtEveryStep(t *testing.T) {
	for name, change := range map[string]func(*world){
		"create":  func(w *world) { w.add("b", "1") },
		"update":  func(w *world) { w.set("a", "setting", "2") },
		"rename":  func(w *world) { w.rename("a", "b") },
		"drop":    func(w *world) { w.drop("a") },
		"restore": func(w *world) { delete(w.catalogs, "a") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dieAtEveryStep(t, change, func(w *world) {
				if name == "rename" {
					assert.Greater(t, len(w.catalogs), 1, "one of the names always answers")
				}
				w.requireTruth()
				w.requireConvergence()
			})
		})
	}
}

// dieAtEveryStep prepares a world that manages "a", and checks it after each way in which apply can die.
func dieAtEveryStep(t *testing.T, prepare, check func(*world)) {
	for _, isKilled := range []bool{false, true} {
		for life, died := 1, true; died; life++ {
			w := managing(t)
			prepare(w)
			w.isKilled = isKilled
			died = w.applyAndDie(life)
			check(w)
		}
	}
}

func TestRandomHistoriesConverge(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w, random := newWorld(t), rand.New(rand.NewPCG(seed, 0))
			w.isKilled = seed%2 == 0
			w.before = func(statement string) {
				name, drops := strings.CutPrefix(statement, "drop ")
				require.False(t, drops && w.isTheirs(name))
			}
			for range 40 {
				w.actAtRandom(random)
				w.requireTruth()
			}
			w.requireConvergence()
		})
	}
}

func (w *world) actAtRandom(random *rand.Rand) {
	name, other, setting := fmt.Sprint("c", random.IntN(3)), fmt.Sprint("c", random.IntN(3)), fmt.Sprint(random.IntN(3))
	switch state, choice := w.state(), random.IntN(10); {
	case choice < 4:
		w.applyAndDie(1 + random.IntN(30))
	case choice == 4:
		delete(w.catalogs, name)
	case choice == 5:
		w.intrude(name, "theirs")
	case !state.Has(name):
		w.add(name, setting)
	case choice == 6:
		w.drop(name)
	case !state.Has(other):
		w.rename(name, other)
	default:
		w.set(name, "setting", setting)
	}
}
