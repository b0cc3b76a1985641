package budget

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type tree struct {
	Name     string `json:"name"`
	Children []tree `json:"kids"`
}

func (t tree) descendants() int {
	count := len(t.Children)
	for _, child := range t.Children {
		count += child.descendants()
	}
	return count
}

// The scanner is no parser, so it must at least see all that the real one makes.
func FuzzNothingIsDecodedForFree(f *testing.F) {
	for _, text := range []string{
		`{"kids":[{},null,{"kids":[{}]}]}`,
		` { "name" : "\"]}\\" , "KIDS" : [ { } , { } ] } `,
		`{"other":[1e3,true,{"kids":[]}],"\u006bid\u0073":[{}],"kids":[{},{}]}`,
		"{\"\u212aid\u017f\":[{},{}]}",
		`{"kids":[1,"",[],{}]}`,
		`{"kids":[{}`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var decoded tree
		b := New(0)
		require.NoError(t, b.SpendJSON(bytes.NewReader(text), &decoded))
		_ = json.Unmarshal(text, &decoded) // it keeps what fits
		assert.GreaterOrEqual(t, b.structure, decoded.descendants()*(stringSize+sliceSize))
		assert.GreaterOrEqual(t, b.text, len(decoded.Name))
	})
}

func TestWhatIsNotKeptIsFree(t *testing.T) {
	b := New(0)
	require.NoError(t, b.Unmarshal([]byte(`{"other":[{"name":"x","kids":[{}]}]}`), &tree{}))
	assert.Equal(t, New(0), b)
}

func TestALargerCapGivesALargerBudget(t *testing.T) {
	const children = 2_000_000
	text := `{"kids":[` + strings.Repeat("{},", children) + `{}]}`
	assert.ErrorIs(t, New(0).SpendJSON(strings.NewReader(text), &tree{}), ErrExceeded)
	assert.NoError(t, New(128<<20).SpendJSON(strings.NewReader(text), &tree{}))
}
