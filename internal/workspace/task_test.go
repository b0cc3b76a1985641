package workspace

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// endlessLog counts the lines that are read from it.
type endlessLog struct{ lines atomic.Int64 }

func (l *endlessLog) Read(p []byte) (int, error) {
	l.lines.Add(1)
	return copy(p, `{"sql": "SELECT 1"}`+"\n"), nil
}

func TestEachKeepsTheOrderReadsALittleAheadAndStopsAtAnError(t *testing.T) {
	log := &endlessLog{}
	w, err := Open(&Starter{}, Options{Paths: []string{StdinName}, Stdin: log, NoProject: true})
	require.NoError(t, err)
	full := errors.New("full disk")
	delivered := 0
	err = w.Each(t.Context(), nil, func(task *Task) func() error {
		for range task.lines[0].Number % 7 {
			runtime.Gosched()
		}
		return func() error {
			assert.Equal(t, delivered+1, task.lines[0].Number)
			delivered += len(task.lines)
			assert.Less(t, int(log.lines.Load())-delivered, (runtime.GOMAXPROCS(0)*tasksPerCore+4)*len(task.lines))
			if delivered > 50_000 {
				return full
			}
			return nil
		}
	})
	assert.ErrorIs(t, err, full)
}

func TestMigrationsSortByNumber(t *testing.T) {
	want := []string{"1.sql", "002.sql", "10.sql", "V1_9__a.sql", "V1_10__a.sql", "V2__b.sql", "V10__a.sql", "a.sql", "ab.sql"}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, func(a, b string) int { return strings.Compare(naturalKey(a), naturalKey(b)) })
	assert.Equal(t, want, got)
}
