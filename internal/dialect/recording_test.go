package dialect

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// recorded is a statement and what a real Spark made of it.
type recorded struct {
	SQL     string
	Columns []*string
	Rows    [][]string
	Error   struct {
		Condition string
		Params    map[string]string
	}
}

func readRecording(t *testing.T, name string) (cases []recorded) {
	t.Helper()
	file, err := os.Open(name)
	require.NoError(t, err)
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var c recorded
		require.NoError(t, lines.Decode(&c))
		cases = append(cases, c)
	}
	require.NotEmpty(t, cases)
	return cases
}
