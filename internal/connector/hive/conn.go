package hive

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/socket"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
)

// transport is how a metastore is reached.
type transport struct {
	hosts           []string
	tls             *tls.Config
	framed, compact bool
	limits          props.Limits
}

// setting reads a key under Hive's old name or its new one.
func setting(p props.Properties, key string) string {
	return p.First("hive.metastore."+key, "metastore."+key)
}

func transportOf(p props.Properties) (*transport, error) {
	uris, urisErr := p.Required("uri", "hive.metastore.uris")
	limits, limitsErr := p.Limits()
	trust, trustErr := tlsOf(p)
	if err := cmp.Or(urisErr, limitsErr, trustErr); err != nil {
		return nil, err
	}
	isOn := func(key string) bool { return strings.EqualFold(setting(p, key), "true") }
	if strings.EqualFold(cmp.Or(setting(p, "client.thrift.transport.mode"), setting(p, "client.transport.mode")), "http") {
		return nil, props.Unsupported("the metastore's HTTP transport")
	}
	t := &transport{
		tls: trust, limits: limits,
		framed: isOn("thrift.framed.transport.enabled"), compact: isOn("thrift.compact.protocol.enabled"),
	}
	for uri := range strings.SplitSeq(uris, ",") {
		host, isThrift := strings.CutPrefix(strings.TrimSuffix(strings.TrimSpace(uri), "/"), "thrift://")
		address, ok := sqldb.HostPort(host, "9083")
		if !isThrift || !ok || host == "" {
			return nil, errors.New("the metastore's address is not thrift://HOST[:PORT], or a list of those")
		}
		t.hosts = append(t.hosts, address)
	}
	return t, nil
}

type conn struct {
	net.Conn
	protocol thrift.TProtocol
	sequence int32
	maxReply int
}

func (t *transport) connect(ctx context.Context, dial socket.Dial) (*conn, error) {
	return socket.FirstOf(ctx, t.hosts, func(ctx context.Context, host string) (*conn, error) {
		socket, err := dial(ctx, "tcp", host)
		if err != nil {
			return nil, err
		}
		if t.tls == nil {
			return t.wrap(socket), nil
		}
		config := t.tls.Clone()
		config.ServerName, _, _ = net.SplitHostPort(host)
		secured := tls.Client(socket, config)
		if err := secured.HandshakeContext(ctx); err != nil {
			_ = socket.Close()
			return nil, fmt.Errorf("TLS: %w", err)
		}
		return t.wrap(secured), nil
	})
}

func (t *transport) wrap(socket net.Conn) *conn {
	limit := int32(min(t.limits.MaxReply, math.MaxInt32))
	config := &thrift.TConfiguration{MaxMessageSize: limit, MaxFrameSize: limit, TBinaryStrictRead: new(true)}
	c := &conn{Conn: socket, maxReply: t.limits.MaxReply}
	var stream thrift.TTransport = thrift.NewStreamTransportRW(socket)
	if t.framed {
		stream = thrift.NewTFramedTransportConf(stream, config)
	}
	c.protocol = thrift.NewTBinaryProtocolConf(stream, config)
	if t.compact {
		c.protocol = thrift.NewTCompactProtocolConf(stream, config)
	}
	return c
}

// request is one call of the metastore's interface.
type request struct {
	method    string
	arguments fields
	// result is the zero codec for a method without one.
	result codec
	// missing is the id of the method's NoSuchObjectException, or 0.
	missing int16
}

// errNoMethod says that the server is of a version without the method.
var errNoMethod = errors.New("the server lacks the method")

func (c *conn) call(ctx context.Context, r request) error {
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	c.sequence++
	_ = c.protocol.WriteMessageBegin(ctx, r.method, thrift.CALL, c.sequence)
	_ = record(r.arguments).write(ctx, c.protocol)
	if err := c.protocol.Flush(ctx); err != nil {
		return err
	}
	method, kind, sequence, err := c.protocol.ReadMessageBegin(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("no answer in Thrift (a server that demands Kerberos or TLS gives none): %w", err)
	case method != r.method || sequence != c.sequence:
		return errors.New("the server answered another question")
	case kind == thrift.EXCEPTION:
		return c.readFailure(ctx, r.method)
	}
	return c.readResult(ctx, r)
}

func (c *conn) input() input { return input{c.protocol, budget.New(c.maxReply)} }

func (c *conn) readFailure(ctx context.Context, method string) error {
	var message string
	var kind int32
	if err := (fields{1: text(&message), 2: number(&kind)}).read(ctx, c.input()); err != nil {
		return err
	}
	if kind == thrift.UNKNOWN_METHOD {
		return fmt.Errorf("%w %s", errNoMethod, method)
	}
	return fmt.Errorf("%s failed: %s", method, message)
}

// maxExceptions is the most that a method here declares. Each has its message in field 1.
const maxExceptions = 4

func (c *conn) readResult(ctx context.Context, r request) error {
	var message string
	var got [maxExceptions + 1]bool
	reply := fields{0: noting(&got[0], r.result)}
	for id := int16(1); id <= maxExceptions; id++ {
		reply[id] = noting(&got[id], record(fields{1: text(&message)}))
	}
	switch err := reply.read(ctx, c.input()); {
	case err != nil:
		return fmt.Errorf("reading the reply to %s: %w", r.method, err)
	case got[0] || r.result.read == nil && got == [maxExceptions + 1]bool{}:
		return nil
	case r.missing != 0 && (got[r.missing] || strings.HasPrefix(message, "NoSuchObjectException(")): // older servers wrap it
		return catalog.ErrNotFound
	}
	return fmt.Errorf("%s failed: %s", r.method, cmp.Or(message, "the reply holds no result"))
}
