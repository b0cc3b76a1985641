package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/net/netutil"
)

const (
	maxClients      = 2048
	maxRequestBytes = 32 << 10
	requestTimeout  = 10 * time.Second
	shutdownGrace   = 5 * time.Second
	idleTimeout     = 30 * time.Second
)

// NewServer returns a server that drops slow senders and idle connections.
// The handler must set a write deadline of its own before it replies.
func NewServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, MaxHeaderBytes: maxRequestBytes,
		ReadTimeout: requestTimeout, WriteTimeout: requestTimeout, IdleTimeout: idleTimeout,
	}
}

// Serve runs a [NewServer] until the context ends, and then gives its calls a moment to finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server, failed := NewServer(handler), make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
		defer cancel()
		_ = server.Shutdown(grace) // a call that is still running only reads
		return nil
	}
}

// Listen returns a listener that holds a bounded number of clients; the rest wait their turn.
func Listen(address *net.TCPAddr) (net.Listener, error) {
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	return netutil.LimitListener(resettingListener{listener}, maxClients), nil
}

type resettingListener struct{ *net.TCPListener }

func (l resettingListener) Accept() (net.Conn, error) {
	conn, err := l.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return resettingConn{conn}, nil
}

// resettingConn discards what a dropped client never read. After an ordinary
// close the kernel would hold those megabytes for minutes.
type resettingConn struct{ *net.TCPConn }

func (c resettingConn) Write(data []byte) (int, error) {
	n, err := c.TCPConn.Write(data)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = c.SetLinger(0)
	}
	return n, err
}
