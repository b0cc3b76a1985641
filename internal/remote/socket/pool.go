// Package socket holds the connections of the connectors that do not speak HTTP.
// Every call has a timeout and a cap on its reply.
package socket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jackc/puddle/v2"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

const maxConnections = 8

// Pool lends the connections to one server, and opens them on first use.
type Pool[C io.Closer] struct {
	server string
	limits props.Limits
	pool   *puddle.Pool[*lent[C]]
}

type lent[C io.Closer] struct {
	conn  C
	meter *meter
	used  bool
}

// NewPool returns an empty pool. Errors start with server, such as "PostgreSQL at db:5432".
// Connect must open its socket with the [Dial] that it is given.
func NewPool[C io.Closer](server string, limits props.Limits, connect func(context.Context, Dial) (C, error)) *Pool[C] {
	pool, _ := puddle.NewPool(&puddle.Config[*lent[C]]{ // fails only for a size below 1
		MaxSize:    maxConnections,
		Destructor: func(l *lent[C]) { _ = l.conn.Close() },
		Constructor: func(ctx context.Context) (*lent[C], error) {
			// The pool lets this outlive the call that asked for it.
			ctx, cancel := context.WithTimeout(ctx, limits.Timeout)
			defer cancel()
			m := &meter{limit: int64(limits.MaxReply)}
			conn, err := connect(ctx, m.dial)
			return &lent[C]{conn: conn, meter: m}, m.explain(err)
		},
	})
	return &Pool[C]{server: server, limits: limits, pool: pool}
}

// Budget returns a new budget for what one reply may become in memory.
func (p *Pool[C]) Budget() *budget.Budget { return budget.New(p.limits.MaxReply) }

// Do runs call on a connection. Call must only read, since it may run twice,
// and must return once its context ends.
func (p *Pool[C]) Do(ctx context.Context, call func(context.Context, C) error) error {
	timed, cancel := context.WithTimeout(ctx, p.limits.Timeout)
	defer cancel()
	wasUsed, err := p.try(timed, call)
	if wasUsed && isFailure(err) && !ended(timed) {
		// A restart or a firewall breaks all the idle connections at once.
		p.pool.Reset()
		_, err = p.try(timed, call)
	}
	switch {
	case !isFailure(err):
		return err
	case ended(ctx):
		return ctx.Err()
	case ended(timed):
		return fmt.Errorf("%s: timed out after %s", p.server, p.limits.Timeout)
	}
	return fmt.Errorf("%s: %w", p.server, err)
}

func (p *Pool[C]) try(ctx context.Context, call func(context.Context, C) error) (wasUsed bool, err error) {
	resource, err := p.pool.Acquire(ctx)
	if err != nil {
		return false, err
	}
	l := resource.Value()
	wasUsed, l.used = l.used, true
	err = call(ctx, l.conn)
	if isFailure(err) || ctx.Err() != nil {
		resource.Destroy()
		return wasUsed, l.meter.explain(err)
	}
	resource.Release()
	return wasUsed, err
}

// ended reports whether a context is over. A socket can meet the same deadline before the context's timer has fired.
func ended(ctx context.Context) bool {
	if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
		<-ctx.Done()
	}
	return ctx.Err() != nil
}

func isFailure(err error) bool { return err != nil && !errors.Is(err, catalog.ErrNotFound) }

// Close closes the connections, once the calls under way have ended.
func (p *Pool[C]) Close() error {
	p.pool.Close()
	return nil
}
