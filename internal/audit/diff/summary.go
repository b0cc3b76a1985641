package diff

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/resolve"
)

// The verdicts.
const (
	safe      = "safe"
	uncertain = "uncertain"
	unsafe    = "unsafe"
)

// Summary is the last record of a diff.
type Summary struct {
	Type string `json:"type"`
	// The paths are those of the first job.
	PathBefore string   `json:"path_before"`
	PathAfter  string   `json:"path_after"`
	Notes      []string `json:"notes,omitempty"`
	tally
	Groups  []*group `json:"groups,omitempty"`
	Verdict string   `json:"verdict"`
	// Passed says whether the command succeeds.
	Passed bool `json:"passed"`
}

func (d *Diff) newSummary() *Summary {
	return &Summary{Type: "summary", PathBefore: audit.PathText(d.Before[0].Path()), PathAfter: audit.PathText(d.After[0].Path()), Notes: d.Notes}
}

func (d *Diff) conclude(s *Summary) {
	s.Close(d.Units)
	s.Groups = slices.SortedStableFunc(slices.Values(s.groups), func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.When, a.When), slices.Index(effects, a.Effect)-slices.Index(effects, b.Effect), b.References-a.References)
	})
	strictly := d.Strict && s.Unchecked+s.UncheckedColumns > 0
	switch {
	case s.Rebound+s.Broken > 0:
		s.Verdict = unsafe
	case s.Uncertain+s.NotCompared > 0 || strictly:
		s.Verdict, s.Passed = uncertain, d.AllowUncertain && !strictly && s.Failure() == nil
	default:
		s.Verdict, s.Passed = safe, true
	}
}

func (d *Diff) write(s *Summary) error {
	if d.JSON {
		return report.NewEncoder(d.Out).Encode(s)
	}
	w := bufio.NewWriter(d.Out)
	p := report.NewPrinter(w, d.Color)
	d.printPaths(p)
	for i, g := range s.Groups {
		if i == 0 || g.When != s.Groups[i-1].When {
			p.Line()
			p.Line(p.Paint(report.Bold, map[When]string{Now: "At once:", NextDeploy: "When their files are next deployed:"}[g.When]))
		}
		g.print(p)
	}
	s.printMissed(p)
	p.Line()
	p.Line("Compared ", s.Extent(), ", and ", report.Count(s.Stored, "stored definition"), ".")
	if s.StoredInPart && s.Verdict != unsafe {
		p.Line("Views and functions that only the cluster has were not compared: connect its catalog, or give a --snapshot.")
	}
	s.Print(p)
	s.printVerdict(p)
	return w.Flush()
}

// printPaths shows each pair of paths once: jobs that start in different schemas have their own.
func (d *Diff) printPaths(p *report.Printer) {
	shown := map[[2]string]bool{}
	for job := range d.Before {
		if paths := [2]string{audit.PathText(d.Before[job].Path()), audit.PathText(d.After[job].Path())}; !shown[paths] {
			shown[paths] = true
			p.Line(p.Paint(report.Dim, "Path before:"), " ", p.Paint(report.Plain, paths[0]))
			p.Line(p.Paint(report.Dim, "Path after:"), "  ", p.Paint(report.Plain, paths[1]))
		}
	}
	for _, note := range d.Notes {
		p.Line(p.Paint(report.Cyan, "Note:"), " ", p.Paint(report.Plain, note))
	}
}

func (e Effect) style() report.Style {
	switch e {
	case Uncertain:
		return report.Yellow
	case Mended:
		return report.Green
	default:
		return report.Red
	}
}

func (g *group) print(p *report.Printer) {
	extent := report.Count(g.References, "reference")
	if g.inLogs > 0 {
		extent = report.Count(g.Statements, "statement")
	}
	p.Line("  ", p.Paint(g.Effect.style(), string(g.Effect)+":"), " ", p.Paint(report.Bold, g.title()), " (", extent, ")")
	if g.Message != "" && g.Effect == Broken {
		p.Line("    ", p.Paint(report.Plain, g.Message), p.Paint(report.Dim, bracketed(g.Condition)))
	}
	places := g.places
	if g.Cause != "" {
		places = places[:min(len(places), 3)]
	}
	rows := make([][]report.Cell, len(places))
	for i, at := range places {
		rows[i] = at.row()
	}
	p.Grid("    ", rows)
	if more := g.References - g.inLogs - len(places); more > 0 {
		p.Line("    ", p.Paint(report.Dim, fmt.Sprintf("... and %d more; --format json lists them all", more)))
	}
	g.printLogged(p)
}

func bracketed(condition string) string {
	if condition == "" {
		return ""
	}
	return " [" + condition + "]"
}

func (g *group) title() string {
	switch {
	case g.Cause != "":
		return g.Cause + bracketed(g.Condition)
	case g.Kind == wholeStatement && g.Effect == Mended:
		return "the statement stops failing" + bracketed(g.Condition)
	case g.Kind == wholeStatement:
		return "the statement starts to fail"
	case g.Before == g.After:
		return strings.TrimSpace(audit.Noun(g.Kind) + " " + g.Before)
	}
	nothing := "nothing"
	if g.Effect == Rebound {
		nothing = "a name within the query"
	}
	return audit.Noun(g.Kind) + " " + cmp.Or(g.Before, nothing) + " -> " + cmp.Or(g.After, nothing)
}

func (at place) row() []report.Cell {
	where, ref := at.In(at.File), report.OneLine(at.ref, 80)
	if at.stored {
		where = cmp.Or(where, "(in the catalog)")
	}
	if len(at.via) > 0 {
		ref += ", via " + audit.Some(at.via, 4)
	}
	return []report.Cell{{Style: report.Plain, Text: where}, {Style: report.Dim, Text: ref}}
}

func (g *group) printLogged(p *report.Printer) {
	if len(g.Users) > 0 {
		users := audit.Commonest(g.Users)
		for i, user := range users {
			users[i] = fmt.Sprintf("%s (%d)", report.Clip(user, 80), g.Users[user])
		}
		list := audit.Some(users, 10)
		if g.MoreUsers {
			list += ", at least"
		}
		p.Line("    users: ", p.Paint(report.Plain, list))
	}
	if e := g.Example; e != nil {
		where := e.In(e.File)
		if e.ID != "" {
			where += " (id " + report.Clip(e.ID, 80) + ")"
		}
		p.Line("    example: ", p.Paint(report.Plain, where), "  ", p.Paint(report.Dim, report.Clip(e.SQL, 120)))
	}
}

func (s *Summary) printMissed(p *report.Printer) {
	if s.NotCompared == 0 {
		return
	}
	p.Line()
	p.Line(p.Paint(report.Bold, "Could not be compared:"))
	for _, d := range s.missed {
		where := d.In(d.File)
		if where != "" {
			where += ": "
		}
		p.Line("  ", p.Paint(report.Plain, where+report.Clip(d.Message, 300)), p.Paint(report.Dim, bracketed(d.Code)))
	}
	if more := s.NotCompared - len(s.missed); more > 0 {
		p.Line("  ", p.Paint(report.Dim, fmt.Sprintf("... and %d more; --format json lists them all", more)))
	}
}

func (s *Summary) printVerdict(p *report.Printer) {
	var counts []string
	for _, effect := range effects {
		if n := *s.total(effect); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, effect))
		}
	}
	if s.NotCompared > 0 {
		counts = append(counts, fmt.Sprintf("%d not compared", s.NotCompared))
	}
	found := cmp.Or(strings.Join(counts, ", "), "no name changes its meaning")
	switch s.Verdict {
	case unsafe:
		p.Line("Verdict: ", p.Paint(report.Red, "not safe"), ": ", found, ".")
		if s.Files > 0 {
			p.Line("To keep today's meaning, run sqlpath qualify -w with the same flags.")
		}
	case uncertain:
		p.Line("Verdict: ", p.Paint(report.Yellow, "uncertain"), ": ", cmp.Or(strings.Join(counts, ", "), "--strict allows no unchecked name"), ".")
		if s.Uncertain > 0 && !s.Passed {
			p.Line("To settle it, ", audit.Remedy(resolve.UnknownSchema), "; --allow-uncertain accepts the risk.")
		}
	default:
		p.Line("Verdict: ", p.Paint(report.Green, "safe"), ": ", found, ".")
	}
}
