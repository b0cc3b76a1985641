package catalog_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/catalogtest"
	"sqlpath.example/sqlpath.git/path"
)

// slowSource takes a second to load, counts its loads, and can be changed or broken between them.
type slowSource struct {
	*catalog.Memory
	loads   atomic.Int32
	failure error
}

func (s *slowSource) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	s.loads.Add(1)
	select {
	case <-time.After(time.Second):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.failure != nil {
		return nil, s.failure
	}
	return s.Memory.Load(ctx, class, name)
}

func tableOf(name string, columns ...string) *catalog.Object {
	table := &catalog.Object{Kind: catalog.Table, Name: path.Name{"db", name}}
	for _, column := range columns {
		table.Columns = append(table.Columns, catalog.Column{Name: column})
	}
	return table
}

type cacheFixture struct {
	*testing.T
	source *slowSource
	cache  *catalog.Cache
}

func withCache(t *testing.T, options catalog.CacheOptions, test func(cacheFixture)) {
	synctest.Test(t, func(t *testing.T) {
		source := &slowSource{Memory: catalog.NewMemory(catalog.Traits{Case: catalog.IgnoreCase}, tableOf("a", "id"), tableOf("ab"), tableOf("c"))}
		test(cacheFixture{t, source, catalog.NewCache(source, options)})
	})
}

// asked loads the tables, and returns how many loads reached the source.
func (f cacheFixture) asked(names ...string) int {
	before := f.source.loads.Load()
	for _, name := range names {
		_, _ = f.load(name)
	}
	return int(f.source.loads.Load() - before)
}

func (f cacheFixture) load(name string) (*catalog.Object, error) {
	return f.cache.Load(f.Context(), catalog.Relations, path.Name{"db", name})
}

func (f cacheFixture) reload(loaded *catalog.Object) bool {
	changed, err := f.cache.Reload(f.Context(), loaded)
	require.NoError(f, err)
	return changed
}

func TestMemoryAndCacheKeepTheContract(t *testing.T) {
	for _, rule := range []catalog.Case{catalog.ExactCase, catalog.LowerCase, catalog.IgnoreCase} {
		objects := []*catalog.Object{tableOf("orders", "id"), {Kind: catalog.Function, Name: path.Name{"db", "inner", "tax"}}}
		memory := catalog.NewMemory(catalog.Traits{Functions: true, Case: rule}, objects...)
		catalogtest.Run(t, memory, objects...)
		catalogtest.Run(t, catalog.NewCache(memory, catalog.CacheOptions{}), objects...)
	}
}

func TestCacheExpires(t *testing.T) {
	withCache(t, catalog.CacheOptions{}, func(f cacheFixture) {
		assert.Equal(f, 2, f.asked("a", "A", "missing", "missing"))
		time.Sleep(6 * time.Second)
		assert.Equal(f, 1, f.asked("a", "missing"))
		time.Sleep(10 * time.Minute)
		assert.Equal(f, 1, f.asked("a"))
	})
}

func TestCacheIsBounded(t *testing.T) {
	withCache(t, catalog.CacheOptions{Capacity: 2}, func(f cacheFixture) {
		assert.Equal(f, 3, f.asked("a", "ab", "a", "c", "a"))
		assert.Equal(f, 1, f.asked("ab"))
	})
}

func TestCacheForgetsFailures(t *testing.T) {
	withCache(t, catalog.CacheOptions{}, func(f cacheFixture) {
		f.source.failure = errors.New("down")
		_, err := f.load("a")
		assert.Equal(f, f.source.failure, err)
		f.source.failure = nil
		_, err = f.load("a")
		assert.NoError(f, err)
	})
}

func TestCacheMergesLoads(t *testing.T) {
	withCache(t, catalog.CacheOptions{}, func(f cacheFixture) {
		var group sync.WaitGroup
		for range 50 {
			group.Go(func() { f.asked("a") })
		}
		group.Wait()
		assert.EqualValues(f, 1, f.source.loads.Load())
	})
}

func TestOneCallerGivingUpFailsNoOther(t *testing.T) {
	withCache(t, catalog.CacheOptions{}, func(f cacheFixture) {
		impatient, cancel := context.WithTimeout(f.Context(), time.Millisecond)
		defer cancel()
		go func() {
			_, err := f.cache.Load(impatient, catalog.Relations, path.Name{"db", "a"})
			assert.ErrorIs(f, err, context.DeadlineExceeded)
		}()
		synctest.Wait()
		_, err := f.load("a")
		assert.NoError(f, err)
	})
}

func TestReload(t *testing.T) {
	withCache(t, catalog.CacheOptions{}, func(f cacheFixture) {
		loaded, _ := f.load("A")
		assert.False(f, f.reload(loaded))
		f.source.Memory = f.source.With(tableOf("a", "id", "added"))
		assert.True(f, f.reload(loaded))
		loaded, _ = f.load("A")
		assert.Len(f, loaded.Columns, 2)

		f.source.Memory = f.source.Without(catalog.Relations, loaded.Name)
		assert.True(f, f.reload(loaded))
		f.source.failure = errors.New("down")
		_, err := f.cache.Reload(f.Context(), loaded)
		assert.Equal(f, f.source.failure, err)
	})
}

func TestReloadOnce(t *testing.T) {
	withCache(t, catalog.CacheOptions{ReloadOnce: true}, func(f cacheFixture) {
		stale, _ := f.load("a")
		f.source.Memory = f.source.With(tableOf("a", "id", "added"))
		for range 3 {
			assert.True(f, f.reload(stale), "whoever holds the old table must hear of the change")
		}
		assert.EqualValues(f, 2, f.source.loads.Load())
	})
}

func TestInvalidate(t *testing.T) {
	withCache(t, catalog.CacheOptions{}, func(f cacheFixture) {
		f.asked("a", "ab", "c")
		f.cache.Invalidate(path.Name{"DB", "a"})
		assert.Equal(f, 1, f.asked("a", "ab", "c"))
		f.cache.Invalidate(path.Name{"db"})
		assert.Equal(f, 3, f.asked("a", "ab", "c"))
		f.cache.Invalidate(nil)
		assert.Equal(f, 3, f.asked("a", "ab", "c"))
	})
}
