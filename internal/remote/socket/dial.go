package socket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"time"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// Dial opens a socket whose replies are capped.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

// meter counts what a server has sent since it was last written to, which in
// a protocol of questions and answers is the size of a reply.
type meter struct {
	limit    int64
	read     atomic.Int64
	exceeded atomic.Bool
	hungUp   atomic.Bool
}

func (m *meter) dial(ctx context.Context, network, address string) (net.Conn, error) {
	m.hungUp.Store(false)
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &meteredConn{Conn: conn, meter: m}, nil
}

// explain puts back the cause that a driver may have replaced with "invalid connection".
func (m *meter) explain(err error) error {
	switch {
	case !isFailure(err):
		return err
	case m.exceeded.Load():
		return props.TooLarge(int(m.limit))
	case m.hungUp.Load():
		return fmt.Errorf("the server closed the connection: %w", err)
	}
	return err
}

type meteredConn struct {
	net.Conn
	meter *meter
}

func (c *meteredConn) Write(b []byte) (int, error) {
	c.meter.read.Store(0)
	return c.Conn.Write(b)
}

func (c *meteredConn) Read(b []byte) (int, error) {
	n, err := c.Conn.Read(b)
	if c.meter.read.Add(int64(n)) > c.meter.limit {
		c.meter.exceeded.Store(true)
		return 0, props.TooLarge(int(c.meter.limit))
	}
	if errors.Is(err, io.EOF) {
		c.meter.hungUp.Store(true)
	}
	return n, err
}

// FirstOf tries each host in turn. Each gets an equal share of the time that
// is left, so that one which never answers does not hide the next.
func FirstOf[T any](ctx context.Context, hosts []string, try func(context.Context, string) (T, error)) (result T, err error) {
	for i, host := range hosts {
		share, cancel := ctx, context.CancelFunc(func() {})
		if deadline, ok := ctx.Deadline(); ok {
			share, cancel = context.WithTimeout(ctx, time.Until(deadline)/time.Duration(len(hosts)-i))
		}
		got, failure := try(share, host)
		cancel()
		if failure == nil {
			return got, nil
		}
		if err != nil {
			failure = fmt.Errorf("%w; %w", err, failure)
		}
		err = failure
	}
	return result, err
}
