package reconcile_test

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (w *world) writeEntries(count, setting int) {
	for i := range count {
		w.writeFile(fmt.Sprint("c", i), fmt.Sprint("connector.name=tpch\nsetting=", setting))
	}
}

// allocationsOf counts those of the whole process, so its test must not be parallel.
func allocationsOf(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.Mallocs - before.Mallocs)
}

// Allocations stand for time, which a busy machine would change.
func TestTenTimesTheEntriesCostAtMostTwelveTimes(t *testing.T) {
	costs := func(entries int) map[string]float64 {
		w := newWorld(t)
		apply := func(statementsEach int) float64 {
			return allocationsOf(func() { require.Len(t, w.applyWith(prune), entries*statementsEach) })
		}
		cost := map[string]float64{}
		w.writeEntries(entries, 1)
		cost["create"] = apply(1)
		cost["nothing"] = apply(0)
		w.writeEntries(entries, 2)
		cost["update"] = apply(len(updateOfA))
		for i := range entries {
			require.NoError(t, os.Remove(w.file(fmt.Sprint("c", i))))
		}
		cost["drop"] = apply(1)
		return cost
	}
	few, many := costs(20), costs(200)
	for action := range few {
		t.Logf("%s: %.1f times", action, many[action]/few[action])
		assert.LessOrEqual(t, many[action], 12*few[action], action)
	}
}

// BenchmarkApply updates every catalog of a folder on disk, on an engine in memory.
func BenchmarkApply(b *testing.B) {
	for _, entries := range []int{20, 200, 2000} {
		b.Run(fmt.Sprint(entries), func(b *testing.B) {
			w := newWorldAt(b, b.TempDir())
			w.writeEntries(entries, 0)
			w.apply()
			for setting := 1; b.Loop(); setting++ {
				b.StopTimer()
				w.writeEntries(entries, setting)
				b.StartTimer()
				require.Len(b, w.apply(), entries*len(updateOfA))
			}
		})
	}
}
