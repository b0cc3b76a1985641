package resolve_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

// longStatements are the shapes in which a statement grows: its item, numbered, is repeated between a head and a tail.
var longStatements = []struct{ name, head, item, tail string }{
	{"script", "BEGIN ", "CREATE TEMPORARY VIEW v%d AS SELECT 1; ", "END"},
	{"values", "CREATE TEMPORARY VIEW v AS VALUES ", "(%d, 'a'), ", "(0, '')"},
	{"secrets", "CREATE TEMPORARY VIEW v AS VALUES ", "(%d, 'password=a'), ", "(0, '')"},
	{"variables", "CREATE TEMPORARY VIEW v AS VALUES ", "(%d, '${spark.sql.path.enabled}'), ", "(0, '')"},
	{"ctes", "CREATE TEMPORARY VIEW v AS WITH ", "c%d AS (SELECT a FROM t), ", "c AS (SELECT 1) SELECT 1"},
	{"union", "CREATE TEMPORARY VIEW v AS ", "SELECT a + %d AS a FROM t UNION ALL ", "SELECT 1"},
	{"list", "CREATE TEMPORARY VIEW v AS SELECT a FROM t WHERE a IN (", "%d, ", "0)"},
	{"columns", "CREATE TABLE v (", "c%d INT, ", "c INT)"},
	{"immediate", "EXECUTE IMMEDIATE 'CREATE TEMPORARY VIEW v AS VALUES ", "(%d), ", "(0)'"},
}

func longStatement(head, item, tail string, items int) string {
	var sql strings.Builder
	for i := range items {
		fmt.Fprintf(&sql, item, i)
	}
	return head + sql.String() + tail
}

// countdown is a context that ends once it has been polled so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

// requireStopsAnywhere ends the context at places all through a statement that makes v or v0.
func requireStopsAnywhere(t *testing.T, s *resolve.Session, sql string, leastPolls int) {
	const plenty, places = 1 << 30, 20
	whole := &countdown{t.Context(), plenty}
	_, err := s.Resolve(whole, sql)
	require.NoError(t, err)
	polls := plenty - whole.left
	require.GreaterOrEqual(t, polls, leastPolls)
	for place := range places {
		ctx := &countdown{t.Context(), polls * place / places}
		res, err := s.Exec(ctx, sql)
		require.Equal(t, context.DeadlineExceeded, err)
		assert.Empty(t, res.Bindings)
		assert.Greater(t, ctx.left, -3, "it went on after the end")
	}
	for _, name := range []string{"v", "v0"} {
		_, err = s.Relation(t.Context(), name)
		require.Error(t, err, "it changed the session")
	}
	mustExec(t, s, sql)
}

func TestLongStatementEndsWithItsContext(t *testing.T) {
	const items = 640
	for _, c := range longStatements {
		t.Run(c.name, func(t *testing.T) {
			s := newSession(t)
			mustExec(t, s, "CREATE TABLE t (a INT)")
			requireStopsAnywhere(t, s, longStatement(c.head, c.item, c.tail, items), items/20)
		})
	}
}

func TestDeepViewsEndWithTheContext(t *testing.T) {
	const depth = 90
	s := newSession(t)
	mustExec(t, s, "CREATE VIEW deep0 AS SELECT 1 AS a")
	for i := range depth {
		mustExec(t, s, fmt.Sprintf("CREATE VIEW deep%d AS SELECT a FROM deep%d", i+1, i))
	}
	// A session may have bound these bodies already, so only the statement itself is sure to be polled.
	requireStopsAnywhere(t, s, fmt.Sprint("CREATE VIEW v AS SELECT a FROM deep", depth), 2)
}

// BenchmarkDeadline reports how long Resolve goes on after a deadline, for statements of 50,000 items.
// The deadlines are spread over the time that the whole takes, so that each stage of the work meets some.
func BenchmarkDeadline(b *testing.B) {
	const items, deadlines = 50_000, 10
	for _, c := range longStatements {
		b.Run(c.name, func(b *testing.B) {
			s, sql := newSession(b), longStatement(c.head, c.item, c.tail, items)
			mustExec(b, s, "CREATE TABLE t (a INT)")
			resolveFor := func(limit time.Duration) time.Duration {
				ctx, cancel := context.WithTimeout(b.Context(), limit)
				defer cancel()
				start := time.Now()
				_, _ = s.Resolve(ctx, sql)
				return time.Since(start)
			}
			whole := resolveFor(2 * time.Second)
			var sum, worst time.Duration
			for b.Loop() {
				for i := range time.Duration(deadlines) {
					limit := whole * (i + 1) / (deadlines + 1)
					delay := max(resolveFor(limit)-limit, 0)
					sum, worst = sum+delay, max(worst, delay)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(whole.Seconds()*1000, "whole-ms")
			b.ReportMetric(sum.Seconds()*1000/deadlines/float64(b.N), "mean-delay-ms")
			b.ReportMetric(worst.Seconds()*1000, "worst-delay-ms")
		})
	}
}
