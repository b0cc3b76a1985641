package diff

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualListsEveryCause(t *testing.T) {
	page, err := os.ReadFile("../../../docs/diff.md")
	require.NoError(t, err)
	for _, cause := range Causes {
		assert.True(t, strings.Contains(string(page), "`"+cause.Code+"`"), cause.Code)
	}
}
