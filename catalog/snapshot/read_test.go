package snapshot

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAHeadIsReadAsJSONWouldReadIt(t *testing.T) {
	for _, fields := range []string{
		`"kind":"table","name":["a"]`,
		`"kind":"table","name":["größe",",",""]`,
		`"kind":"table","name":["a\",\"b","\u003c"]`,
		`"kind":"table","name":["a"],"partition_columns":["b"]`,
		`"kind":"view","catalog":"c","name":["a"]`,
		"\"kind\":\"table\",\"name\":[\"\xff\"]",
	} {
		text := []byte("{" + fields + ",\r\n \"provider\":\"orc\"}")
		var want head
		require.NoError(t, json.Unmarshal(text, &want))
		got, err := readHead(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, fields)
	}
}
