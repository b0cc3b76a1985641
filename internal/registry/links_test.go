//go:build unix

package registry

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sparedText = "# ours\nconnector.name=tpch\n"

func newSpare(t *testing.T) spare {
	s := spare{folder(t.TempDir()), "a.properties"}
	require.NoError(t, os.WriteFile(s.entryPath(), []byte(sparedText), 0o640))
	require.NoError(t, s.keep())
	return s
}

// What another process can see between two calls is what a kill would leave.
func TestRelinkNeverLeavesTheNameEmpty(t *testing.T) {
	s := newSpare(t)
	sources := []string{s.path(), s.folder.path("plain"), s.folder.path("symlink")}
	require.NoError(t, os.WriteFile(sources[1], nil, 0o600))
	require.NoError(t, os.Symlink("plain", sources[2]))
	done := make(chan struct{})
	go func() {
		defer close(done)
		for i := range 1500 {
			assert.NoError(t, relink(sources[i%len(sources)], s.entryPath()))
		}
	}()
	for wasMissing := false; ; wasMissing = wasMissing || !exists(s.entryPath()) {
		select {
		case <-done:
			assert.False(t, wasMissing)
			return
		default:
		}
	}
}

func TestFailedRelinkLeavesTheFile(t *testing.T) {
	s := newSpare(t)
	require.Error(t, relink(t.TempDir(), s.entryPath()))
	assert.FileExists(t, s.entryPath())
}

func TestEntryStaysInPlaceWhileItsSpareIsEdited(t *testing.T) {
	s := newSpare(t)
	_ = os.Chown(s.entryPath(), 1, 1) // only root can
	before, err := os.Stat(s.entryPath())
	require.NoError(t, err)
	require.NoError(t, s.edit(func(path string) error {
		text, err := os.ReadFile(s.entryPath())
		require.NoError(t, err)
		assert.Equal(t, sparedText, string(text))
		during, err := os.Stat(s.entryPath())
		require.NoError(t, err)
		assert.Equal(t, before.Mode(), during.Mode())
		assert.Equal(t, before.Sys().(*syscall.Stat_t).Uid, during.Sys().(*syscall.Stat_t).Uid)
		return writeEntry(path, Entry{Connector: "memory"})
	}))
	text, err := os.ReadFile(s.entryPath())
	require.NoError(t, err)
	assert.Equal(t, "# ours\nconnector.name=memory\n", string(text))
}

func TestLinkOfAKilledWriterIsRemoved(t *testing.T) {
	s := newSpare(t)
	require.NoError(t, s.discard())
	leftovers := []string{s.folder.path(stagingFile), filepath.Join(s.folder.own(sparesFolder), stagingFile)}
	for _, leftover := range leftovers {
		require.NoError(t, os.Link(s.entryPath(), leftover))
	}
	_, err := Update(t.Context(), s.folder, "a", Edit{Set: map[string]string{"k": "v"}})
	require.NoError(t, err)
	for _, leftover := range leftovers {
		assert.NoFileExists(t, leftover)
	}
}
