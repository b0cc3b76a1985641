package report

import (
	"cmp"
	"strconv"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// Shadowed returns the existing objects that a traced binding hides.
func Shadowed(b *resolve.Binding) []string {
	var names []string
	for _, c := range audit.Candidates(b) {
		if c.Outcome == resolve.Shadowed {
			names = append(names, c.Name.String())
		}
	}
	return names
}

// search writes the candidates in the order that they were tried, the rule
// that decided, and the path that the target's own body is bound by.
func (p *Printer) search(indent string, b *resolve.Binding) {
	if b.Search == nil {
		return
	}
	if b.Search.Frozen && b.Search.ByPath {
		p.Line(indent, p.Paint(Dim, "by the frozen path of "+phrase.Clip(audit.Holder(b.Via).String(), maxName)+":"))
	}
	rows := make([][]Cell, len(b.Search.Candidates))
	for i, c := range b.Search.Candidates {
		rows[i] = candidateRow(i+1, c)
	}
	p.Grid(indent, rows)
	if b.Search.Rule != "" {
		p.Line(indent, p.Paint(Cyan, "why:"), " ", p.Paint(Plain, phrase.Clip(b.Search.Rule, maxMessage)))
	}
	if b.Object != nil && b.Object.Body != nil && b.Object.Body.Path != nil {
		frozen := path.New(b.Object.Body.Path...).String()
		p.Line(indent, p.Paint(Cyan, "frozen path:"), " ", p.Paint(Plain, phrase.Clip(frozen, maxMessage)))
	}
}

var outcomeStyles = map[resolve.Outcome]Style{resolve.Won: Green, resolve.Shadowed: Yellow, resolve.Unknown: Yellow}

func candidateRow(number int, c resolve.Candidate) []Cell {
	style, note := cmp.Or(outcomeStyles[c.Outcome], Dim), ""
	switch {
	case c.Outcome == resolve.Skipped:
		note = "(cannot hold this kind)"
	case c.Current:
		note = "(current schema)"
	}
	return []Cell{{Dim, strconv.Itoa(number) + "."}, {style, phrase.Clip(c.Name.String(), maxName)}, {style, string(c.Outcome)}, {Dim, note}}
}
