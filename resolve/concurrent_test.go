package resolve_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// Schemas a and b hold the same names, so a statement that saw two paths would bind in both.
func TestEachStatementSeesOnePath(t *testing.T) {
	const rounds, makers = 200, 3
	s := newSession(t)
	for _, schema := range []string{"a", "b"} {
		mustExec(t, s, "CREATE SCHEMA "+schema, "CREATE TABLE "+schema+".t (x INT)", "CREATE FUNCTION "+schema+".f() RETURN 1")
	}
	mustExec(t, s, "SET spark.sql.defaultPath=spark_catalog.a, DEFAULT_PATH")

	var wg sync.WaitGroup
	repeat := func(statement func(i int) string) {
		wg.Go(func() {
			for i := range rounds {
				_, err := s.Exec(t.Context(), statement(i))
				assert.NoError(t, err)
			}
		})
	}
	pick := func(i int, choices ...string) string { return choices[i%len(choices)] }
	repeat(func(i int) string {
		return "SET PATH = " + pick(i, "spark_catalog.a, SYSTEM_PATH", "spark_catalog.b, SYSTEM_PATH", "DEFAULT_PATH")
	})
	repeat(func(i int) string {
		return "SET spark.sql.defaultPath=spark_catalog." + pick(i, "a", "b") + ", DEFAULT_PATH"
	})
	repeat(func(i int) string {
		return "SET spark.sql.functionResolution.sessionOrder=" + pick(i, "first", "second", "last")
	})
	for maker := range makers {
		repeat(func(i int) string { return fmt.Sprintf("CREATE TABLE default.made_%d_%d (x INT)", maker, i) })
	}
	for range 4 {
		wg.Go(func() {
			for range rounds {
				res, err := s.Resolve(t.Context(), "SELECT f(), (SELECT f() FROM t) FROM t", resolve.Trace())
				if !assert.NoError(t, err) {
					return
				}
				schema := res.Bindings[0].Object.Name[0]
				for _, b := range res.Bindings {
					assert.Equal(t, schema, b.Object.Name[0])
				}
				_, err = s.Clone().Function(t.Context(), "abs")
				assert.NoError(t, err)
			}
		})
	}
	wg.Wait()
	assert.Len(t, mustExec(t, s, "SHOW TABLES IN default").Rows, rounds*makers, "no writer's change is lost")
}

// stalled is a catalog whose loads wait until they are released.
type stalled struct {
	catalog.Catalog
	entered, release chan struct{}
}

func (c stalled) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	select {
	case c.entered <- struct{}{}:
	case <-c.release:
	}
	<-c.release
	return c.Catalog.Load(ctx, class, name)
}

func TestReadersNeverWaitForAWriter(t *testing.T) {
	slow := stalled{catalog.NewMemory(catalog.Traits{}), make(chan struct{}), make(chan struct{})}
	s := newSession(t, resolve.WithCatalog("slow", slow))
	var wg sync.WaitGroup
	wg.Go(func() {
		_, err := s.Exec(t.Context(), "CREATE NAMESPACE slow.n")
		assert.NoError(t, err)
	})
	<-slow.entered

	mustExec(t, s, "SELECT abs(1)")
	_, err := s.Resolve(t.Context(), "CREATE SCHEMA other")
	require.NoError(t, err)

	cancelled, cancel := context.WithCancel(t.Context())
	go cancel()
	_, err = s.Exec(cancelled, "CREATE SCHEMA other")
	require.ErrorIs(t, err, context.Canceled, "a writer waits its turn, but no longer than its context")
	close(slow.release)
	wg.Wait()
}
