package mysql

import (
	"bufio"
	"database/sql/driver"
	"errors"
	"net"
	"reflect"
)

// A packet's body follows three bytes of length and a sequence number. The answer
// to a query starts with errorMark, or with the number of columns, if that is up to maxWidth.
const (
	bodyAt    = 4
	maxWidth  = 250
	errorMark = 0xff
)

// widthGuard refuses a result that claims a huge number of columns, for which the
// driver would make room at once. It also refuses an answer without columns,
// after which the driver would go on to a result that the guard has not seen.
type widthGuard struct {
	net.Conn
	replies      *bufio.Reader
	awaitsResult bool
	// refusal outlives the driver's own error, which is only "invalid connection".
	refusal error
}

// guardWidth puts a guard between a signed-in driver and its socket. The driver has
// no hook above its TLS, so this sets a private field, and fails if that has changed.
func guardWidth(conn driver.Conn) (*widthGuard, error) {
	var field reflect.Value
	if fields := reflect.Indirect(reflect.ValueOf(conn)); fields.Kind() == reflect.Struct {
		field = fields.FieldByName("netConn")
	}
	if !field.CanAddr() || field.Type() != reflect.TypeFor[net.Conn]() {
		return nil, errors.New("sqlpath cannot bound the replies of this version of go-sql-driver/mysql: build with the one in sqlpath's go.mod")
	}
	socket := (*net.Conn)(field.Addr().UnsafePointer())
	guard := &widthGuard{Conn: *socket, replies: bufio.NewReader(*socket)}
	*socket = guard
	return guard, nil
}

func (g *widthGuard) Write(command []byte) (int, error) {
	g.awaitsResult = true
	return g.Conn.Write(command)
}

func (g *widthGuard) Read(buffer []byte) (int, error) {
	if g.awaitsResult {
		g.awaitsResult = false
		start, err := g.replies.Peek(bodyAt + 1)
		if err != nil {
			return 0, err
		}
		if width := start[bodyAt]; width == 0 || width > maxWidth && width != errorMark {
			g.refusal = errors.New("the answer is not a result of 1 to 250 columns")
			return 0, g.refusal
		}
	}
	return g.replies.Read(buffer)
}
