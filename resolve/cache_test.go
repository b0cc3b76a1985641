package resolve_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// randomChange is a statement that may change what a stack of views means.
func randomChange(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	schema, level := pick("a", "b"), 1+random.IntN(4)
	below := func() string { return fmt.Sprint(pick("a.", "a.", "b.", ""), "v", random.IntN(level)) }
	if random.IntN(3) > 0 {
		return pick(
			fmt.Sprintf("SELECT * FROM %s.v%d", schema, level),
			fmt.Sprintf("CREATE OR REPLACE VIEW %s.v%d AS SELECT l.id, %s AS x FROM %s l, %s r", schema, level, pick("abs(1)", "f(1)", "a.f(1)"), below(), below()),
			fmt.Sprintf("CREATE OR REPLACE VIEW %s.v%d WITH SCHEMA EVOLUTION AS SELECT * FROM %s", schema, level, below()),
		)
	}
	return pick(
		"CREATE TABLE "+schema+".v0 (id INT, x INT) USING delta", "ALTER TABLE "+schema+".v0 DROP COLUMN id", "DROP TABLE "+schema+".v0",
		"ALTER TABLE "+schema+".v0 ADD COLUMN id INT", fmt.Sprintf("DROP VIEW %s.v%d", schema, level),
		"CREATE OR REPLACE VIEW "+schema+".v1 AS SELECT * FROM a.v3", "CREATE OR REPLACE VIEW "+schema+".v1 AS SELECT id FROM IDENTIFIER(current_schema() || '.v0')",
		"CREATE OR REPLACE FUNCTION "+schema+".f(n INT) RETURN "+pick("n", "(SELECT max(id) FROM a.v0)"), "DROP FUNCTION "+schema+".f",
		"USE "+schema, "USE "+schema, "DROP SCHEMA b CASCADE", "CREATE SCHEMA b", "CREATE OR REPLACE TEMPORARY VIEW v0 AS SELECT 1 AS id",
		"SET PATH = "+pick("DEFAULT_PATH", "spark_catalog.b, DEFAULT_PATH", "CURRENT_SCHEMA"), "SET spark.sql.path.enabled = "+pick("true", "false"),
		"SET spark.sql.view.maxNestedViewDepth = "+pick("2", "100", "100"),
	)
}

func TestViewCacheChangesNoAnswer(t *testing.T) {
	type pair struct{ plain, cached *resolve.Session }
	for seed := range uint64(60) {
		random, mode := rand.New(rand.NewPCG(seed, 0)), resolve.WithMode(resolve.Mode(seed%3))
		branches := []pair{{newSession(t, mode), newSession(t, mode, resolve.WithViewCache())}}
		script := []string{"CREATE SCHEMA a", "CREATE SCHEMA b", "USE a", "CREATE TABLE v0 (id INT, x INT) USING delta", "CREATE FUNCTION f(n INT) RETURN n"}
		for step := range 300 {
			p := branches[random.IntN(len(branches))]
			if step >= len(script) {
				script = append(script, randomChange(random))
			}
			want, _ := p.plain.Exec(t.Context(), script[step], resolve.Trace())
			got, _ := p.cached.Exec(t.Context(), script[step], resolve.Trace())
			require.Equal(t, want, got, "seed %d, step %d", seed, step)
			if step%100 == 50 {
				branches = append(branches, pair{p.plain.Clone(), p.cached.Clone()})
			}
		}
	}
}

// askCounter counts the times that a catalog is asked for a table or view.
type askCounter struct {
	catalog.Catalog
	asks atomic.Int32
}

func (c *askCounter) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	if class == catalog.Relations {
		c.asks.Add(1)
	}
	return c.Catalog.Load(ctx, class, name)
}

// viewChain returns a session in which the view v40 reads v39, and so on down to a query.
func viewChain(t *testing.T, bottom string, options ...resolve.Option) *resolve.Session {
	t.Helper()
	s := newSession(t, append(options, resolve.WithViewCache())...)
	for i := range 41 {
		_, err := s.Exec(t.Context(), fmt.Sprintf("CREATE VIEW v%d AS %s", i, bottom))
		require.NoError(t, err)
		bottom = fmt.Sprint("SELECT 1 AS id FROM v", i)
	}
	return s
}

func TestViewIsBoundOnceForAllClones(t *testing.T) {
	lake := &askCounter{Catalog: catalog.NewMemory(catalog.Traits{}, &catalog.Object{Kind: catalog.Table, Name: path.Name{"raw", "t"}})}
	s := viewChain(t, "SELECT 1 AS id FROM lake.raw.t", resolve.WithCatalog("lake", lake))
	lake.asks.Store(0)
	for _, sql := range []string{"CREATE TABLE other (a INT)", "DROP VIEW v40", "SET a = b", "CREATE TEMPORARY VIEW v1 AS SELECT 1"} {
		clone := s.Clone()
		_, err := clone.Exec(t.Context(), sql)
		require.NoError(t, err)
		res, err := clone.Resolve(t.Context(), "CREATE OR REPLACE VIEW v40 AS SELECT * FROM v39")
		require.NoError(t, err)
		assert.Len(t, res.Bindings, 42)
	}
	assert.Zero(t, lake.asks.Load())
}

func TestBriefListsWhatMatters(t *testing.T) {
	brief := func(s *resolve.Session, sql string) *resolve.Result {
		res, _ := s.Resolve(t.Context(), sql, resolve.Brief())
		return res
	}
	sound := viewChain(t, "SELECT 1 AS id")
	assert.Len(t, brief(sound, "TABLE v40").Bindings, 10)
	assert.Equal(t, "RECURSIVE_VIEW", brief(sound, "ALTER VIEW v0 AS TABLE v40").Errors[0].Condition)

	_, err := sound.Exec(t.Context(), "DROP VIEW v0")
	require.NoError(t, err)
	broken := brief(sound, "TABLE v40")
	assert.Len(t, broken.Errors, 1)
	assert.True(t, slices.ContainsFunc(broken.Bindings, func(b resolve.Binding) bool { return b.Ref == "v0" && b.Status == resolve.Failed }))

	doubtful := brief(viewChain(t, "SELECT 1 AS id FROM far.t", resolve.WithMode(resolve.Setup)), "TABLE v40").Bindings
	require.Len(t, doubtful, 11)
	assert.Equal(t, resolve.Unchecked, doubtful[10].Status)
	assert.Len(t, doubtful[10].Via, 41)
}

func execAll(t *testing.T, s *resolve.Session, statements ...string) {
	t.Helper()
	for _, sql := range statements {
		_, err := s.Exec(t.Context(), sql)
		require.NoError(t, err, sql)
	}
}

func TestExcusedErrorOfABodyIsRaisedAgain(t *testing.T) {
	s := newSession(t)
	execAll(t, s, "CREATE TABLE gone (a INT)", "CREATE VIEW bad WITH SCHEMA EVOLUTION AS SELECT * FROM gone", "DROP TABLE gone")
	for _, excused := range []string{"EXPLAIN TABLE bad", "DESCRIBE bad", "BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 1; TABLE bad; END"} {
		_, err := s.Resolve(t.Context(), "BEGIN "+excused+"; TABLE bad; END")
		assert.ErrorContains(t, err, "TABLE_OR_VIEW_NOT_FOUND", excused)
	}
}

func TestTemporaryViewRemembersWhatAnEarlierCallUsed(t *testing.T) {
	execAll(t, newSession(t), "DECLARE v = 1", "CREATE TEMPORARY FUNCTION f() RETURN v",
		"BEGIN SELECT f(); CREATE TEMPORARY VIEW later AS SELECT f() AS x; END", "TABLE later")
}

func TestViewFirstBoundInAScriptIsNotKeptStale(t *testing.T) {
	s := newSession(t)
	execAll(t, s, "CREATE TABLE base (a INT)", "CREATE VIEW low AS TABLE base", "CREATE VIEW high AS TABLE low")
	s, err := s.With(resolve.WithViewCache())
	require.NoError(t, err)
	execAll(t, s, "BEGIN TABLE low; EXECUTE IMMEDIATE 'TABLE high'; END", "DROP TABLE base")
	_, err = s.Resolve(t.Context(), "TABLE high")
	assert.ErrorContains(t, err, "TABLE_OR_VIEW_NOT_FOUND")
}
