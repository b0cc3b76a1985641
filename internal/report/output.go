package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/phrase"
)

// The formats. Every command writes the first two.
const (
	Text     = "text"
	JSON     = "json"
	SARIF    = "sarif"
	GitHub   = "github"
	Markdown = "markdown"
)

// Output is where a command writes, and in which format.
type Output struct {
	format   string
	progress *Progress
	// Write errors stay in the streams' buffers, and flush reports them.
	stdout, stderr stream
	// watched says that someone sees stdout as it is written.
	watched bool
}

// stream is a buffered printer.
type stream struct {
	*Printer
	*bufio.Writer
}

// NewOutput returns an Output that shows its progress if stderr is a terminal.
func NewOutput(stdout, stderr *os.File, format string) *Output {
	progress := NewProgress(stderr, "statements", -1)
	open := func(file *os.File) stream { return newStream(progress.Around(file), UseColor(file)) }
	return &Output{format, progress, open(stdout), open(stderr), IsTerminal(stdout)}
}

// NewConsole returns an Output in text for someone who watches it. The flags say which streams take colour.
func NewConsole(stdout, stderr io.Writer, colorOut, colorErr bool) *Output {
	return &Output{format: Text, stdout: newStream(stdout, colorOut), stderr: newStream(stderr, colorErr), watched: true}
}

func newStream(w io.Writer, color bool) stream {
	buffered := bufio.NewWriterSize(w, 32<<10)
	return stream{NewPrinter(buffered, color), buffered}
}

func (o *Output) record(record any) { _ = NewEncoder(o.stdout).Encode(record) }

func (o *Output) flush() error { return cmp.Or(o.stdout.Flush(), o.stderr.Flush()) }

// Close takes away the progress bar, and writes what is left.
func (o *Output) Close() error {
	o.progress.Clear()
	return o.flush()
}

// Saved says that a baseline was written, and how many older entries it kept. The noun is what an entry is.
func (o *Output) Saved(baseline, noun string, saved, kept int) error {
	var aside string
	if kept > 0 {
		aside = ", and kept " + phrase.Count(kept, noun) + " of what was not checked"
	}
	o.stderr.Line("Saved ", phrase.Count(saved, noun), " in ", phrase.Escape(baseline), aside, ".")
	return o.flush()
}

// renderer writes part of an audit's output to memory.
type renderer struct {
	*Printer
	*json.Encoder
	text *bytes.Buffer
}

// rendered returns a sink that renders each value on the core that found it.
// All that is left to do in order is to hand the bytes to write.
func rendered[V any](o *Output, render func(renderer, V), write func([]byte)) audit.Sink[V] {
	return func() (func(V), func(int) error) {
		text := &bytes.Buffer{}
		r := renderer{NewPrinter(text, o.stdout.color), NewEncoder(text), text}
		yield := func(value V) { render(r, value) }
		return yield, func(statements int) error {
			o.progress.Add(statements)
			if text.Len() > 0 {
				write(text.Bytes())
			}
			return o.flush()
		}
	}
}
