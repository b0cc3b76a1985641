package report

import (
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// Run writes what run and the shell meet. JSON all goes to stdout; in text,
// answers go to stdout and diagnostics to stderr.
type Run struct {
	*Output
	Detail Detail
	// Echoed leaves out the heading of a statement or command, which someone has just typed.
	Echoed bool
}

// Statement implements [workspace.Output].
func (o *Run) Statement(s *workspace.Statement) {
	if o.format == JSON {
		o.record(Record(s, o.Detail.Explain))
	} else {
		o.statementText(s)
	}
	o.keepInStep()
	o.progress.Add(1)
}

func (o *Run) statementText(s *workspace.Statement) {
	if !o.Echoed {
		o.stdout.Heading(s.Place(0), s.Result.SQL)
	}
	shown := o.stdout.Result(s.Result, o.Detail)
	if o.Echoed && !shown && len(s.Result.Errors) == 0 {
		o.stdout.Line("  ", o.stdout.Paint(Dim, "OK"))
	}
	o.stderr.Diagnostics(s)
}

// Diagnostic implements [workspace.Output].
func (o *Run) Diagnostic(d diag.Diagnostic) {
	if o.format == JSON {
		o.record(diagnosticRecordOf(d))
	} else {
		o.stderr.Diagnostic(d)
	}
	o.keepInStep()
}

// keepInStep keeps the two streams in order where they meet.
func (o *Run) keepInStep() {
	if o.watched || o.stderr.Buffered() > 0 {
		_ = o.flush()
	}
}
