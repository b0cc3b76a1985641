package report

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProgressNeedsATerminal(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	require.NoError(t, err)
	defer file.Close()
	p := NewProgress(file, "files", 10)
	p.Add(1)
	p.Clear()
	assert.Nil(t, p)
	assert.Same(t, file, p.Around(file))
}

func TestProgressShowsLateAndGivesWay(t *testing.T) {
	t.Setenv("TERM", "xterm")
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Skip("no pseudo-terminal:", err)
	}
	defer screen.Close()

	p := NewProgress(terminal, "files", 10)
	p.started = p.started.Add(100 * progressDelay)
	p.Add(1)
	p.started = p.started.Add(-200 * progressDelay)
	p.Add(3)
	_, err = io.WriteString(p.Around(terminal), "a finding")
	require.NoError(t, err)
	p.Clear()
	require.NoError(t, terminal.Close())

	shown, _ := io.ReadAll(screen) // it ends with an error once the terminal is closed
	assert.NotContains(t, string(shown), "1/10")
	assert.Regexp(t, `files.*4/10.*\r +\ra finding$`, string(shown))
}
