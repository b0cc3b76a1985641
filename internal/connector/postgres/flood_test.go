package postgres_test

import (
	"net"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"sqlpath.example/sqlpath.git/catalog"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

func encoded(messages ...pgproto3.BackendMessage) string {
	var text []byte
	for _, message := range messages {
		text, _ = message.Encode(text)
	}
	return string(text)
}

func TestFloods(t *testing.T) {
	ready := encoded(&pgproto3.AuthenticationOk{}, &pgproto3.ReadyForQuery{TxStatus: 'I'})
	described := ready + encoded(&pgproto3.RowDescription{Fields: make([]pgproto3.FieldDescription, 6)})
	setting := strings.Replace(encoded(&pgproto3.ParameterStatus{Name: "12345"}), "12345", "#", 1)
	for name, c := range map[string]struct{ pattern, cause string }{
		"empty columns": {described + "«" + encoded(&pgproto3.DataRow{Values: make([][]byte, 6)}) + "»", "too large"},
		"empty rows":    {described + "«" + encoded(&pgproto3.DataRow{}) + "»", "too large"},
		"mechanisms":    {"R\x03\x93\x87\x09\x00\x00\x00\x0a«a\x00»\x00", "invalid body length"},
		"settings":      {ready + "«" + setting + "»", "too many settings"},
	} {
		t.Run(name, func(t *testing.T) {
			address := ct.Listen(t, func(conn net.Conn) {
				_, _ = pgproto3.NewBackend(conn, conn).ReceiveStartupMessage()
				ct.Flood(conn, c.pattern)
			})
			opened := open(t, props.Properties{"url": "jdbc:postgresql://" + address + "/db?sslmode=disable", props.TimeoutKey: "5m"})
			ct.RefusesCheaply(t, c.cause, func() error {
				_, err := opened.Load(t.Context(), catalog.Relations, orders)
				return err
			})
		})
	}
}
