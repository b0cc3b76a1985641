package postgres

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/jackc/pgx/v5/pgproto3"
)

const (
	// maxMessage is far above any row of names and types, and above all of a server's settings.
	maxMessage = 1 << 20
	// A message starts with its type, and a length that counts all but the type.
	headerSize  = 5
	settingType = 'S'
)

// boundedFrontend bounds what the driver does not: it makes room for
// whatever length a message claims, and keeps every setting that is reported.
func boundedFrontend(r io.Reader, w io.Writer) *pgproto3.Frontend {
	frontend := pgproto3.NewFrontend(&settingsMeter{messages: bufio.NewReader(r)}, w)
	frontend.SetMaxBodyLen(maxMessage)
	return frontend
}

type settingsMeter struct {
	messages                     *bufio.Reader
	leftOfMessage, settingsBytes int64
}

func (m *settingsMeter) Read(buffer []byte) (int, error) {
	if m.leftOfMessage == 0 {
		header, err := m.messages.Peek(headerSize)
		if err != nil {
			return 0, err
		}
		m.leftOfMessage = 1 + int64(binary.BigEndian.Uint32(header[1:]))
		if header[0] == settingType {
			m.settingsBytes += m.leftOfMessage
		}
	}
	if m.settingsBytes > maxMessage {
		return 0, errors.New("the server reports too many settings")
	}
	n, err := m.messages.Read(buffer[:min(int64(len(buffer)), m.leftOfMessage)])
	m.leftOfMessage -= int64(n)
	return n, err
}
