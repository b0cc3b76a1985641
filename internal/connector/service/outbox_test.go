package service

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/web"
	"sqlpath.example/sqlpath.git/path"
)

const (
	// largeReply is more than a socket's buffers take, and two do not fit in the outbox.
	largeReply = outboxBytes/2 + 1
	target     = objectRoute + "?catalog=c&class=relations&name=s&name=t"
	never      = time.Hour
)

// start serves one large table as catalog serve does. The channel tells of each client that is dropped.
func start(t *testing.T, p patience) (address string, dropped <-chan struct{}) {
	table := &catalog.Object{Kind: catalog.Table, Name: path.Name{"s", "t"}, Provider: strings.Repeat("x", largeReply)}
	handler := NewServer(map[string]catalog.Catalog{"c": catalog.NewMemory(catalog.Traits{}, table)}, "")
	handler.outbox = newOutbox(p)
	listener, err := web.Listen(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	server, closed := web.NewServer(handler), make(chan struct{}, 2)
	server.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			closed <- struct{}{}
		}
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().String(), closed
}

// stall asks for the table, and reads only the first byte of the reply.
func stall(t *testing.T, address string) net.Conn {
	conn, err := net.Dial("tcp", address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", target)
	require.NoError(t, err)
	_, err = conn.Read(make([]byte, 1))
	require.NoError(t, err)
	return conn
}

func assertCutShort(t *testing.T, conn net.Conn) {
	received, err := io.Copy(io.Discard, conn)
	assert.Error(t, err, "the connection is reset, so that the kernel holds nothing for it")
	assert.Less(t, received, int64(largeReply))
}

func TestAClientThatDoesNotReadIsDropped(t *testing.T) {
	for name, p := range map[string]patience{
		"over one chunk":       {perChunk: time.Second, whenCrowded: never, inAll: never},
		"over the whole reply": {perChunk: never, whenCrowded: never, inAll: time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			address, dropped := start(t, p)
			conn := stall(t, address)
			<-dropped
			assertCutShort(t, conn)
		})
	}
}

func TestAStalledClientGivesWayToOneThatReads(t *testing.T) {
	address, dropped := start(t, patience{perChunk: never, whenCrowded: time.Second, inAll: never})
	stalled := stall(t, address)

	response, err := http.Get("http://" + address + target)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	received, err := io.Copy(io.Discard, response.Body)
	require.NoError(t, err)
	assert.Greater(t, received, int64(largeReply))

	<-dropped
	assertCutShort(t, stalled)
}
