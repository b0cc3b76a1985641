package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"os"

	"sqlpath.example/sqlpath.git/internal/report"
)

// runOutput writes what run meets. JSON all goes to stdout; in text, answers go
// to stdout and diagnostics to stderr.
type runOutput struct {
	stdout, stderr    *bufio.Writer
	answers, problems *report.Printer
	// records is nil for text.
	records  *json.Encoder
	detail   report.Detail
	progress *report.Progress
	// watched says that someone sees each statement as it is done.
	watched bool
}

func (a *app) newRunOutput(detail report.Detail) *runOutput {
	o := &runOutput{detail: detail, progress: report.NewProgress(a.stderr, "statements", -1), watched: report.IsTerminal(a.stdout)}
	open := func(stream *os.File) (*bufio.Writer, *report.Printer) {
		w := bufio.NewWriterSize(o.progress.Around(stream), 32<<10)
		return w, report.NewPrinter(w, report.UseColor(stream))
	}
	o.stdout, o.answers = open(a.stdout)
	o.stderr, o.problems = open(a.stderr)
	if a.format == "json" {
		o.records = report.NewEncoder(o.stdout)
	}
	return o
}

// Write errors stay in the buffers, and close reports them.

func (o *runOutput) Statement(s *report.Statement) {
	if o.records != nil {
		_ = o.records.Encode(s.Record(o.detail.Explain))
	} else {
		o.answers.Heading(s)
		o.answers.Result(s.Result, o.detail)
		o.problems.Diagnostics(s)
	}
	o.settle()
	o.progress.Add(1)
}

func (o *runOutput) Diagnostic(d report.Diagnostic) {
	if o.records != nil {
		_ = o.records.Encode(d.Record())
	} else {
		o.problems.Diagnostic(d)
	}
	o.settle()
}

// settle keeps the two streams in order where they meet.
func (o *runOutput) settle() {
	if o.watched || o.stderr.Buffered() > 0 {
		_ = o.flush()
	}
}

func (o *runOutput) flush() error { return cmp.Or(o.stdout.Flush(), o.stderr.Flush()) }

func (o *runOutput) close() error {
	o.progress.Clear()
	return o.flush()
}
