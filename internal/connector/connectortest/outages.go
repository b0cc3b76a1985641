package connectortest

import (
	"context"
	"io"
	"math"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/path"
)

// Proxy stands between a connector and its server, and fails on demand.
type Proxy struct {
	Address string
	// budget is how many more bytes of the server's get through before each connection is cut.
	budget  atomic.Int64
	stalled atomic.Bool
	clients sync.Map
}

// NewProxy starts one on loopback, for the server at a host and port.
func NewProxy(t *testing.T, server string) *Proxy {
	p := &Proxy{}
	p.Mend()
	p.Address = Listen(t, func(client net.Conn) {
		p.clients.Store(client, nil)
		upstream, err := net.Dial("tcp", server)
		if err != nil {
			return
		}
		go func() {
			_, _ = io.Copy(upstream, client)
			_ = upstream.Close()
		}()
		p.relay(client, upstream)
	})
	return p
}

func (p *Proxy) relay(client, upstream net.Conn) {
	for buffer := make([]byte, 32<<10); ; {
		n, err := upstream.Read(buffer)
		if err != nil {
			return
		}
		if p.stalled.Load() {
			continue
		}
		left := p.budget.Add(-int64(n))
		if _, err := client.Write(buffer[:max(int64(n)+min(left, 0), 0)]); err != nil || left < 0 {
			return
		}
	}
}

// Cut breaks every connection, and each new one until [Proxy.Mend].
func (p *Proxy) Cut() {
	p.budget.Store(0)
	p.restart()
}

// Mend lets everything through again.
func (p *Proxy) Mend() {
	p.budget.Store(math.MaxInt64)
	p.stalled.Store(false)
}

// restart breaks every connection, as a server's restart does.
func (p *Proxy) restart() {
	for client := range p.clients.Range {
		_ = client.(net.Conn).Close()
	}
}

// Opener opens a connector for the server at a host and port, with further properties.
type Opener func(t *testing.T, address string, p props.Properties) catalog.Catalog

const cuts = 12

// Outages checks that no failure between a connector and the server at address
// passes for a miss or for a shorter table, and that the connector recovers.
func Outages(t *testing.T, address string, table path.Name, open Opener) {
	p := NewProxy(t, address)
	load := func(c catalog.Catalog) (*catalog.Object, error) { return c.Load(t.Context(), catalog.Relations, table) }
	c := open(t, p.Address, props.Properties{})
	want, err := load(c)
	require.NoError(t, err)
	size := math.MaxInt64 - p.budget.Load()
	recovers := func(t *testing.T, c catalog.Catalog) {
		p.Mend()
		got, err := load(c)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	fails := func(t *testing.T, c catalog.Catalog, cause string) {
		_, err := load(c)
		require.ErrorContains(t, err, cause)
		assert.NotErrorIs(t, err, catalog.ErrNotFound)
	}

	t.Run("down", func(t *testing.T) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		require.NoError(t, listener.Close())
		fails(t, open(t, listener.Addr().String(), props.Properties{}), "refused")
	})
	t.Run("restarted", func(t *testing.T) {
		p.restart()
		recovers(t, c)
	})
	t.Run("cut off", func(t *testing.T) {
		for cut := range int64(cuts) {
			p.restart()
			p.budget.Store(size * cut / cuts)
			if got, err := load(c); err == nil && cut > 0 {
				assert.Equal(t, want, got) // this time the replies were shorter
			} else {
				require.ErrorContains(t, err, p.Address)
				assert.NotErrorIs(t, err, catalog.ErrNotFound)
			}
		}
		recovers(t, c)
	})
	t.Run("slow", func(t *testing.T) {
		p.stalled.Store(true)
		fails(t, open(t, p.Address, props.Properties{props.TimeoutKey: "50ms"}), "timed out after 50ms")
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		_, err := c.Load(ctx, catalog.Relations, table)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		recovers(t, c)
	})
	t.Run("too large", func(t *testing.T) {
		fails(t, open(t, p.Address, props.Properties{props.MaxReplyKey: "40"}), props.MaxReplyKey)
	})
	t.Run("another protocol", func(t *testing.T) {
		stranger := Listen(t, func(conn net.Conn) {
			_, _ = io.WriteString(conn, "HTTP/1.1 404 Not Found\r\nContent-Length: 20\r\n\r\n<h1>Not Found</h1>\r\n")
			_, _ = io.Copy(io.Discard, conn)
		})
		fails(t, open(t, stranger, props.Properties{props.TimeoutKey: "200ms"}), stranger)
	})
}
