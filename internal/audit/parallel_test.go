package audit

import (
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func counting(limit int, read *atomic.Int64) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < limit && yield(i); i++ {
			read.Add(1)
		}
	}
}

func TestInOrderKeepsTheOrderAndReadsOnlyALittleAhead(t *testing.T) {
	var read atomic.Int64
	next := 0
	err := InOrder(t.Context(), counting(5000, &read), func(i int) (int, error) {
		for range i % 7 {
			runtime.Gosched()
		}
		return i, nil
	}, func(i int) error {
		assert.Equal(t, next, i)
		assert.LessOrEqual(t, int(read.Load())-next, runtime.GOMAXPROCS(0)*tasksAhead+2)
		next++
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, 5000, next)
}

func TestInOrderStopsAtAnError(t *testing.T) {
	failure := errors.New("full disk")
	failAt := func(n int) func(int) error {
		return func(i int) error {
			if i >= n {
				return failure
			}
			return nil
		}
	}
	const endless = 1 << 30
	var read atomic.Int64
	assert.ErrorIs(t, InOrder(t.Context(), counting(endless, &read), func(i int) (int, error) { return i, failAt(10)(i) }, failAt(endless)), failure)
	assert.ErrorIs(t, InOrder(t.Context(), counting(endless, &read), func(i int) (int, error) { return i, nil }, failAt(10)), failure)
}

func TestMigrationsSortByNumber(t *testing.T) {
	want := []string{"1.sql", "002.sql", "10.sql", "V1_9__a.sql", "V1_10__a.sql", "V2__b.sql", "V10__a.sql", "a.sql", "ab.sql"}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, compareNaturally)
	assert.Equal(t, want, got)
}

func TestSplitMindsBackticks(t *testing.T) {
	for name, want := range map[string][2]string{
		"a.b.c": {"a.b", "c"}, "c": {"", "c"}, "a.`b.c`": {"a", "`b.c`"}, "`a.b`.`c``.d`": {"`a.b`", "`c``.d`"},
	} {
		parent, last := Split(name)
		assert.Equal(t, want, [2]string{parent, last})
	}
}
