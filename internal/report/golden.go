package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/audit/golden"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/resolve"
)

// Golden writes what a golden test yields, as it comes.
type Golden struct {
	*Output
	// Update leaves the changes out of text, since a review will see them in the golden files.
	Update bool
}

type goldenSummary struct {
	Type string `json:"type"`
	*golden.Summary
}

// Sink returns the sink for the test.
func (g Golden) Sink() audit.Sink[golden.Item] {
	return rendered(g.Output, func(r renderer, item golden.Item) {
		switch c := item.Change; {
		case c == nil && g.format == JSON:
			_ = r.Encode(diagnosticRecordOf(*item.Missed))
		case c == nil:
			r.Diagnostic(*item.Missed)
		case g.format == JSON:
			_ = r.Encode(changeRecord{
				Type: "change", Place: c.Place, Kind: c.Kind, Role: c.Role, Ref: c.Ref, Via: c.Via, Before: c.Before, After: c.After,
				Effect: c.Effect, When: diff.Now, Condition: c.Condition, Message: c.Message, Cause: c.Cause,
			})
		case !g.Update:
			r.goldenChange(c)
		}
	}, func(text []byte) { _, _ = g.stdout.Write(text) })
}

func (p *Printer) goldenChange(c *golden.Change) {
	p.Line(p.Paint(Dim, c.Where()+":"), " ", p.Paint(cmp.Or(effectStyles[c.Effect], Yellow), string(c.Effect)+":"), " ", p.Paint(Bold, subjectOf(c)))
	switch {
	case c.Effect == golden.Answered:
		p.answers(c)
		return
	case c.Kind == golden.WholeFile, c.Kind == diff.WholeStatement:
	case c.Effect == golden.Added:
		p.labelled("  ", "now", cmp.Or(c.After, "nothing"))
	case c.Effect == golden.Removed:
		p.labelled("  ", "was", cmp.Or(c.Before, "nothing"))
	default:
		p.labelled("  ", "was", cmp.Or(c.Before, "nothing"))
		p.labelled("  ", "now", cmp.Or(c.After, "nothing"))
	}
	if c.Condition != "" {
		p.labelled("  ", "error", strings.TrimSpace(c.Message+bracketed(c.Condition)))
	}
	if c.Cause == "" {
		return
	}
	p.labelled("  ", "why", c.Cause)
	search := c.Binding.Search
	if search == nil || !search.ByPath {
		return
	}
	p.candidates("    ", c.Binding)
	if search.Origin.Source != "" {
		p.labelled("    ", "path", originText(search.Origin))
	}
}

func subjectOf(c *golden.Change) string {
	switch {
	case c.Effect == golden.Missing:
		return "there is no golden file " + c.Ref
	case c.Effect == golden.LeftOver:
		return c.Ref + " is of a file that is gone, or that needs none"
	case c.Kind == diff.WholeStatement:
		return c.Ref
	}
	subject := phrase.Noun(c.Kind) + " " + phrase.OneLine(c.Ref, maxName)
	if c.Role != resolve.Read {
		subject = string(c.Role) + " " + subject
	}
	if len(c.Via) > 0 {
		subject += ", via " + phrase.Some(c.Via, 4)
	}
	return subject
}

// answers writes the lines that only one side has, or all if only their order differs.
func (p *Printer) answers(c *golden.Change) {
	was, now := strings.Split(c.Before, "\n"), strings.Split(c.After, "\n")
	isReordered := !slices.ContainsFunc(slices.Concat(was, now), func(line string) bool { return !slices.Contains(was, line) || !slices.Contains(now, line) })
	write := func(label string, lines, others []string) {
		for _, line := range lines {
			if line != "" && (isReordered || !slices.Contains(others, line)) {
				p.labelled("  ", label, line)
			}
		}
	}
	write("was", was, now)
	write("now", now, was)
}

var goldenEffects = slices.Concat(diff.Effects, []diff.Effect{golden.Added, golden.Removed, golden.Answered, golden.Missing, golden.LeftOver})

// Close writes the summary.
func (g Golden) Close(s *golden.Summary) error {
	if g.format == JSON {
		g.record(goldenSummary{"summary", s})
	} else {
		g.stdout.goldenSummary(s)
	}
	return g.Output.Close()
}

func (p *Printer) goldenSummary(s *golden.Summary) {
	var counts []string
	for _, effect := range goldenEffects {
		if n := s.Changes[effect]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, effect))
		}
	}
	if counts != nil && !s.Updated {
		p.Line()
	}
	p.Line("Tested ", extent(&s.Coverage), ".")
	p.coverage(&s.Coverage)
	if s.Failing > 0 {
		p.Line(p.Paint(Yellow, "With errors:"), " ", phrase.Count(s.Failing, "statement"), ", which sqlpath check explains.")
	}
	switch {
	case s.Failure() != nil:
		return
	case s.Updated:
		p.updated(s)
	case counts != nil:
		p.Line(p.Paint(Red, "Failed:"), " ", strings.Join(counts, ", "), ". If that is meant, run sqlpath test --update with the same flags.")
		return
	case s.Passed:
		p.Line(p.Paint(Green, "Passed:"), " every name means what was recorded.")
	}
	if !s.Passed {
		p.Line(p.Paint(Red, "Failed:"), " --strict allows nothing that is unchecked or not read.")
	}
}

func (p *Printer) updated(s *golden.Summary) {
	if len(s.Written)+len(s.Deleted)+len(s.Rewritten) == 0 {
		p.Line("Nothing to update.")
	}
	if s.Written != nil {
		p.Line("Wrote ", phrase.Count(len(s.Written), "golden file"), " in ", phrase.Escape(s.Folder), ".")
	}
	for _, name := range s.Deleted {
		p.Line("Deleted ", phrase.Escape(name), ".")
	}
	for _, name := range s.Rewritten {
		p.Line("Wrote the answers in ", phrase.Escape(name), ".")
	}
}
