package report

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progressDelay keeps short runs from showing any progress.
const progressDelay = 500 * time.Millisecond

// Progress counts the work of a long run on a terminal. It is safe for
// concurrent use, and a nil Progress does nothing.
type Progress struct {
	mu      sync.Mutex
	stream  *os.File
	label   string
	total   int
	done    int
	started time.Time
	bar     *progressbar.ProgressBar
}

// NewProgress returns a Progress that counts to total, or without end if that
// is -1. It returns nil unless stream is a terminal.
func NewProgress(stream *os.File, label string, total int) *Progress {
	if !IsTerminal(stream) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return &Progress{stream: stream, label: label, total: total, started: time.Now()}
}

// Add counts n more pieces of work as done.
func (p *Progress) Add(n int) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += n
	if time.Since(p.started) < progressDelay {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(p.total,
			progressbar.OptionSetWriter(p.stream),
			progressbar.OptionSetDescription(p.label),
			progressbar.OptionShowCount(),
			progressbar.OptionSetSpinnerChangeInterval(0), // or it would redraw from a goroutine of its own
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(p.done)
}

// Clear removes the bar from the terminal, until the next Add. Call it at the end.
func (p *Progress) Clear() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
}

func (p *Progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// Around returns a writer to stream that does not mix its text with the bar.
// While it writes to the terminal, its text is progress enough.
func (p *Progress) Around(stream *os.File) io.Writer {
	if p == nil || !IsTerminal(stream) {
		return stream
	}
	return clearingWriter{p, stream}
}

type clearingWriter struct {
	progress *Progress
	stream   io.Writer
}

func (w clearingWriter) Write(text []byte) (int, error) {
	w.progress.mu.Lock()
	defer w.progress.mu.Unlock()
	w.progress.clear()
	w.progress.bar, w.progress.started = nil, time.Now()
	return w.stream.Write(text)
}
