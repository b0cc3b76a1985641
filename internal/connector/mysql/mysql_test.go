package mysql_test

import (
	"crypto/tls"
	"encoding/binary"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/connector/mysql"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/path"
)

var orders = path.Name{"s", "orders"}

func open(t *testing.T, p props.Properties) catalog.Catalog {
	t.Helper()
	return ct.Closing(mysql.Open(p))(t)
}

// doris speaks just enough of the protocol, in Doris' words, to describe one table.
type doris struct {
	tls      *tls.Config
	kerberos bool
}

type packets struct {
	net.Conn
	sequence byte
}

func (p *packets) read() string {
	var header [4]byte
	if _, err := io.ReadFull(p, header[:]); err != nil {
		return ""
	}
	p.sequence, header[3] = header[3]+1, 0
	body := make([]byte, binary.LittleEndian.Uint32(header[:]))
	_, _ = io.ReadFull(p, body)
	return string(body)
}

func (p *packets) write(body string) {
	_, _ = p.Write(append([]byte{byte(len(body)), byte(len(body) >> 8), 0, p.sequence}, body...))
	p.sequence++
}

const endOfPart = "\xfe\x00\x00\x02\x00"

func (p *packets) writeColumns(width int) {
	p.write(string(rune(width)))
	for range width {
		p.write("\x03def\x00\x00\x00\x01c\x00\x0c\x21\x00\xff\x00\x00\x00\xfd\x00\x00\x00\x00\x00")
	}
	p.write(endOfPart)
}

func (p *packets) writeRows(width int, rows ...string) {
	p.writeColumns(width)
	for _, row := range rows {
		var body string
		for cell := range strings.SplitSeq(row, "|") {
			body += strings.Replace(string(rune(len(cell)))+cell, "\x04NULL", "\xfb", 1)
		}
		p.write(body)
	}
	p.write(endOfPart)
}

// The abilities that a server announces.
const withoutTLS, withTLS = "\x01\x82", "\x01\x8a"

func (p *packets) greet(abilities, plugin string) {
	p.write("\x0a5.7.99\x00\x01\x00\x00\x0012345678\x00" + abilities + "\x21\x02\x00\x08\x00\x15" + strings.Repeat("\x00", 10) +
		"123456789012\x00" + plugin + "\x00")
}

// accept reads a client's sign-in, and leaves it unanswered.
func (d doris) accept(conn net.Conn) *packets {
	const tlsRequestSize = 32
	p, abilities := &packets{Conn: conn}, withoutTLS
	if d.tls != nil {
		abilities = withTLS
	}
	p.greet(abilities, "mysql_native_password")
	if len(p.read()) == tlsRequestSize {
		p.Conn = tls.Server(conn, d.tls)
		p.read()
	}
	return p
}

func (d doris) serve(conn net.Conn) {
	p := d.accept(conn)
	if d.kerberos {
		p.write("\xfeauth_gssapi_client\x00principal\x00")
		return
	}
	p.answerQueries()
}

const signedIn = "\x00\x00\x00\x02\x00\x00\x00"

func (p *packets) answerQueries() {
	const failure = "\xff\x51\x04#HY000errCode = 2, detailMessage = "
	p.write(signedIn)
	for sql := p.read(); len(sql) > 1; sql = p.read() {
		switch {
		case strings.Contains(sql, "SHOW DATABASES"):
			p.writeRows(1, "s")
		case strings.Contains(sql, "information_schema"):
			p.writeRows(4, "orders|table|s|")
		case strings.Contains(sql, "orders"):
			p.writeRows(9, "id|largeint||No|true|NULL|||", "at|DATETIMEV2(3)||Yes|false|CURRENT_TIMESTAMP|||", "total|decimalv3(9, 2)||YES||NULL|SUM||",
				"tags|array<int>||YES||NULL|NONE||", "note|string||YES||NULL|||")
		case strings.Contains(sql, "forbidden"):
			p.write(failure + "SHOW command denied to user 'u' for table 'forbidden'")
		default:
			p.write(failure + "Unknown table 'absent'")
		}
	}
}

func TestOutages(t *testing.T) {
	ct.Outages(t, ct.Listen(t, doris{}.serve), orders, func(t *testing.T, address string, p props.Properties) catalog.Catalog {
		p["url"] = "jdbc:mysql://" + address
		return open(t, p)
	})
}

func TestDoris(t *testing.T) {
	c := open(t, props.Properties{"url": "jdbc:mysql://" + ct.Listen(t, doris{}.serve)})
	table, err := c.Load(t.Context(), catalog.Relations, orders)
	require.NoError(t, err)
	assert.Equal(t, []string{"id unknown NOT NULL", "at timestamp DEFAULT", "total decimal(9,2)", "tags unknown", "note string"}, ct.Describe(table.Columns))
	_, err = c.Load(t.Context(), catalog.Relations, path.Name{"s", "absent"})
	assert.ErrorIs(t, err, catalog.ErrNotFound)
	_, err = c.Load(t.Context(), catalog.Relations, path.Name{"s", "forbidden"})
	assert.ErrorContains(t, err, "command denied")
}

func TestConnecting(t *testing.T) {
	server, ca := ct.Authority(t)
	plain, secured := ct.Listen(t, doris{}.serve), ct.Listen(t, doris{tls: server}.serve)
	misnamed := strings.Replace(secured, "127.0.0.1", "localhost", 1)
	for _, c := range []struct{ url, caFile, failure string }{
		{url: "mysql://" + plain + "/s?useSSL=false&serverTimezone=UTC"},
		{url: "mysql:loadbalance://" + ct.Listen(t, func(net.Conn) {}) + "," + plain + "/s"},
		{url: "mysql://" + secured},
		{url: "mysql://" + secured + "?sslMode=REQUIRED"},
		{url: "mysql://" + secured, caFile: ca},
		{url: "mariadb://" + secured + "?sslMode=verify-full&serverSslCert=" + ca},
		{url: "mysql://" + misnamed + "?sslMode=VERIFY_CA", caFile: ca},
		{url: "mysql://" + misnamed, caFile: ca, failure: "not localhost"},
		{url: "mysql://" + secured + "?sslMode=VERIFY_CA", failure: "unknown authority"},
		{url: "mysql://" + secured + "?sslMode=VERIFY_IDENTITY", failure: "unknown authority"},
		{url: "mysql://" + plain + "?requireSSL=true", failure: "does not support TLS"},
		{url: "mariadb://" + plain + "?useSsl=true", failure: "does not support TLS"},
		{url: "mysql://" + plain + "?sslMode=maybe", failure: "sslMode"},
		{url: "mysql://" + plain + "?trustCertificateKeyStoreUrl=file:ca.jks", failure: props.CAFileKey},
		{url: "mysql://" + ct.Listen(t, doris{kerberos: true}.serve), failure: "Kerberos"},
	} {
		opened, err := mysql.Open(props.Properties{"url": "jdbc:" + c.url, props.CAFileKey: c.caFile})
		if err == nil {
			_, err = opened.Load(t.Context(), catalog.Relations, orders)
			require.NoError(t, opened.Close())
		}
		if c.failure == "" {
			assert.NoError(t, err, c.url)
		} else {
			assert.ErrorContains(t, err, c.failure, c.url)
		}
	}
}
