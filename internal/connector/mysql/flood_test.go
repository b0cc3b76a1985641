package mysql_test

import (
	"bufio"
	"net"
	"testing"

	"sqlpath.example/sqlpath.git/catalog"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

func floodRows(p *packets) {
	const emptyRow = "\x00\x00\x00\x00\x00\x00"
	answer()(p)
	p.writeColumns(len(emptyRow))
	writer := bufio.NewWriter(p.Conn)
	packet := append([]byte{byte(len(emptyRow)), 0, 0, p.sequence}, emptyRow...)
	for range ct.FloodBytes / len(packet) {
		if _, err := writer.Write(packet); err != nil {
			return
		}
		packet[3]++
	}
}

const trillion = "\xfe\x00\x00\x00\x00\x00\x01\x00\x00"

// answer signs the client in, and gives its first query these packets.
func answer(bodies ...string) func(*packets) {
	return func(p *packets) {
		p.write(signedIn)
		p.read()
		for _, body := range bodies {
			p.write(body)
		}
	}
}

// answerEarly sends a result in one piece with the sign-in, which the driver reads before it is guarded.
func answerEarly(p *packets) {
	_, _ = p.Write([]byte("\x07\x00\x00" + string(rune(p.sequence)) + signedIn + "\x09\x00\x00\x01" + trillion))
	p.read()
}

func TestFloods(t *testing.T) {
	const moreResults, badWidth = "\x00\x00\x00\x0a\x00\x00\x00", "1 to 250 columns"
	secured, _ := ct.Authority(t)
	for name, c := range map[string]struct {
		flood func(*packets)
		cause string
	}{
		"empty columns":        {floodRows, "too large"},
		"16 million columns":   {answer("\xfd\xff\xff\xff"), badWidth},
		"a trillion columns":   {answer(trillion), badWidth},
		"in a second result":   {answer(moreResults, trillion), badWidth},
		"after a long zero":    {answer("\xfc\x00\x00", trillion), badWidth},
		"before it is queried": {answerEarly, "busy buffer"},
	} {
		for mode, server := range map[string]doris{"DISABLED": {}, "REQUIRED": {tls: secured}} {
			t.Run(name+"/TLS "+mode, func(t *testing.T) {
				address := ct.Listen(t, func(conn net.Conn) { c.flood(server.accept(conn)) })
				opened := open(t, props.Properties{"url": "jdbc:mysql://" + address, "sslMode": mode, props.TimeoutKey: "5m"})
				ct.RefusesCheaply(t, c.cause, func() error {
					_, err := opened.Load(t.Context(), catalog.Relations, orders)
					return err
				})
			})
		}
	}
}
