package terminal

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFoldKeepsTheMeaning(t *testing.T) {
	for entry, want := range map[string]string{
		"SELECT a - 1,\n\t'x--y' / 2\n\nFROM `t`;\n": "SELECT a - 1, 'x--y' / 2 FROM `t`;",
		"SELECT a\n, b -- why\nFROM t;":              "SELECT a , b -- why␤FROM t;",
		"SELECT 'two \n lines';":                     "SELECT 'two ␤ lines';",
		"SELECT 'it\\'s\n';":                         "SELECT 'it\\'s␤';",
		"SELECT /* ' */ 'a\nb';":                     "SELECT /* ' */ 'a␤b';",
		"SELECT $$a\nb$$;":                           "SELECT $$a␤b$$;",
		"SELECT 1 /-- c\n2;":                         "SELECT 1 /-- c␤2;",
	} {
		assert.Equal(t, want, fold(entry))
		assert.Equal(t, want, fold(unfold(want)), "recalled and entered again")
	}
}

func TestHistoryStaysPrivateWhenTrimmed(t *testing.T) {
	h := &history{file: filepath.Join(t.TempDir(), "new", "history")}
	for i := range 2*historyLimit + 1 {
		require.NoError(t, h.add(fmt.Sprintf("SELECT %d;", i)))
	}
	lines, err := h.load()
	require.NoError(t, err)
	assert.Len(t, lines, historyLimit)
	assert.Equal(t, "SELECT 2000;", lines[historyLimit-1])

	saved, err := os.ReadFile(h.file)
	require.NoError(t, err)
	assert.Equal(t, historyLimit, strings.Count(string(saved), "\n"))
	info, err := os.Stat(h.file)
	require.NoError(t, err)
	assert.True(t, info.Mode().Perm() == 0o600 || runtime.GOOS == "windows", "mode %s", info.Mode())
}
