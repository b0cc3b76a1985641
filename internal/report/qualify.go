package report

import (
	"fmt"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/qualify"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
)

// Qualify puts the SQL or the records on stdout, and what is said about them on stderr.
type Qualify struct {
	*Output
	qualify.Options
}

type pinRecord struct {
	Type string `json:"type"`
	qualify.Pin
}

type leftRecord struct {
	Type string `json:"type"`
	qualify.Left
}

type qualifySummary struct {
	Type string `json:"type"`
	*qualify.Summary
}

// Sink returns the sink for the outcomes.
func (q Qualify) Sink() audit.Sink[*qualify.Outcome] {
	return audit.InOrder(func(o *qualify.Outcome) error {
		if q.format == JSON {
			q.records(o)
		} else {
			q.text(o)
		}
		if o.Err != nil {
			q.stderr.Diagnostic(diag.Diagnostic{Severity: diag.Error, Message: o.Err.Error()})
		}
		return q.flush()
	})
}

func (q Qualify) records(o *qualify.Outcome) {
	for _, pin := range o.Pins {
		q.record(pinRecord{"qualified", pin})
	}
	for _, left := range o.Left {
		q.record(leftRecord{"left", left})
	}
}

func (q Qualify) text(o *qualify.Outcome) {
	p := q.stderr
	if q.Write {
		for _, pin := range o.Pins {
			p.Line(p.Paint(Bold, pin.Where()+":"), " ", p.Paint(Plain, pin.Ref+" -> "+pin.Text))
		}
	} else {
		_, _ = q.stdout.Write(o.Content)
	}
	for _, left := range o.Left {
		what := "left as it is:"
		if left.Ref != "" {
			what = "left " + left.Ref + " as it is:"
		}
		p.Line(p.Paint(Bold, left.Where()+":"), " ", p.Paint(Yellow, what), " ", p.Paint(Plain, left.Reason))
	}
}

// Close writes the summary.
func (q Qualify) Close(s *qualify.Summary) error {
	for _, d := range s.Unmatched {
		q.stderr.Diagnostic(d)
	}
	if q.format == JSON {
		q.record(qualifySummary{"summary", s})
	} else if q.Write || q.Strict || s.Left+s.Unread > 0 {
		q.stderr.Line(fmt.Sprintf("Qualified %s in %d of %s; left %d.", phrase.Count(s.Qualified, "name"), s.Changed, phrase.Count(s.Files, "file"), s.Left))
		q.stderr.coverage(&s.Coverage)
	}
	return q.Output.Close()
}
