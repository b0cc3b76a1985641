package report

import (
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// runOutput writes what run meets. JSON all goes to stdout; in text, answers go
// to stdout and diagnostics to stderr.
type runOutput struct {
	*Output
	detail Detail
}

// Run returns the output of the command run.
func (o *Output) Run(detail Detail) workspace.Output { return runOutput{o, detail} }

func (o runOutput) Statement(s *workspace.Statement) {
	if o.format == JSON {
		o.record(Record(s, o.detail.Explain))
	} else {
		o.stdout.Heading(s)
		o.stdout.Result(s.Result, o.detail)
		o.stderr.Diagnostics(s)
	}
	o.keepInStep()
	o.progress.Add(1)
}

func (o runOutput) Diagnostic(d diag.Diagnostic) {
	if o.format == JSON {
		o.record(diagnosticRecordOf(d))
	} else {
		o.stderr.Diagnostic(d)
	}
	o.keepInStep()
}

// keepInStep keeps the two streams in order where they meet.
func (o runOutput) keepInStep() {
	if o.watched || o.stderr.Buffered() > 0 {
		_ = o.flush()
	}
}
