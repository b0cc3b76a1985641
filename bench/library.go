//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// nanoseconds returns the mean time of a call in the best of a few rounds.
func nanoseconds(calls int, call func(i int) error) (float64, error) {
	best := math.Inf(1)
	for range 7 {
		began := time.Now()
		for i := range calls {
			if err := call(i); err != nil {
				return 0, err
			}
		}
		best = min(best, float64(time.Since(began))/float64(calls))
	}
	return best, nil
}

// lookup times the two calls that a gateway makes most.
func (b *bench) lookup() error {
	const calls = 500_000
	session, err := sessionAfter()
	if err != nil {
		return err
	}
	expander := path.NewExpander(parser.ParsePath, path.Path{})
	var order path.SessionOrder
	expand := func(int) error {
		_, err := expander.Expand(newPath, order)
		return err
	}
	builtin := func(int) error {
		_, err := session.Function(context.Background(), "abs")
		return err
	}
	if err := b.addCall("Expanding an unchanged default path", calls, expand); err != nil {
		return err
	}
	if err := b.addCall("Resolving one builtin's name", calls, builtin); err != nil {
		return err
	}
	return b.besideWriters(session, func() (float64, error) { return nanoseconds(calls, builtin) })
}

func (b *bench) addCall(work string, calls int, call func(int) error) error {
	cost, err := nanoseconds(calls, call)
	if err != nil {
		return err
	}
	allocations := testing.AllocsPerRun(1000, func() { _ = call(0) })
	b.addRow(work, "no allocation", fmt.Sprintf("%.0f ns, %.0f allocations", cost, allocations), "")
	return nil
}

// besideWriters times a reader of a session alone, and beside a writer. A writer to
// another session shows what any busy neighbour costs, through the garbage collector.
func (b *bench) besideWriters(session *resolve.Session, measure func() (float64, error)) error {
	costs, err := inTurn(25, []*resolve.Session{nil, session, session.Clone()}, func(written *resolve.Session) (float64, error) {
		if written == nil {
			return measure()
		}
		stop := keepWriting(written)
		cost, err := measure()
		return cost, errors.Join(err, stop())
	})
	if err != nil {
		return err
	}
	alone, beside, apart := slices.Min(costs[0]), slices.Min(costs[1]), slices.Min(costs[2])
	b.addRow("The same beside a writer, against alone", "unaffected", fmt.Sprintf("%.0f ns; %.0f ns", beside, alone), times(beside/alone))
	b.addRow("The same beside a writer, against beside one to another session", "unaffected",
		fmt.Sprintf("%.0f ns; %.0f ns", beside, apart), times(beside/apart))
	return nil
}

// keepWriting changes the session until it is told to stop.
func keepWriting(session *resolve.Session) (stop func() error) {
	var stopped atomic.Bool
	var writer errgroup.Group
	writer.Go(func() (err error) {
		for err == nil && !stopped.Load() {
			_, err = session.Exec(context.Background(), "CREATE OR REPLACE TEMPORARY VIEW v AS SELECT 1 AS a")
		}
		return err
	})
	return func() error {
		stopped.Store(true)
		return writer.Wait()
	}
}

// scale compares one statement's cost among 100,000 tables with its cost among 1,000.
func (b *bench) scale() error {
	works := []struct{ name, template string }{
		{"One `CREATE TABLE`", "CREATE TABLE new_%d (a INT) USING parquet"},
		{"One `DROP TABLE`", "DROP TABLE table_%d"},
		{"One lookup", "SELECT a FROM table_%d"},
	}
	var costs [2][]float64
	for i, size := range []int{1000, 100_000} {
		session, err := sessionAfter(spread("CREATE TABLE table_%d (a INT) USING parquet", size, size)...)
		if err != nil {
			return err
		}
		for _, work := range works {
			statements := spread(work.template, 5000, size)
			cost, err := nanoseconds(len(statements), func(i int) error {
				// In a clone, the number of tables stays as it is.
				_, err := session.Clone().Exec(context.Background(), statements[i])
				return err
			})
			if err != nil {
				return err
			}
			costs[i] = append(costs[i], cost/1e3)
		}
	}
	for i, work := range works {
		b.addRow(work.name+" among 100,000 tables, against 1,000", "at most 3×",
			fmt.Sprintf("%.1f µs; %.1f µs", costs[1][i], costs[0][i]), times(costs[1][i]/costs[0][i]))
	}
	return nil
}

// spread fills a template n times with numbers below size, which it visits in a scattered order.
func spread(template string, n, size int) []string {
	const prime = 7919
	statements := make([]string, n)
	for i := range statements {
		statements[i] = fmt.Sprintf(template, i*prime%size)
	}
	return statements
}
