package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
)

type stepRecord struct {
	Type string `json:"type"`
	reconcile.Step
}

type statusRecord struct {
	Type string `json:"type"`
	reconcile.Status
	restartWarning
	// Stale says that the command did not itself look at Trino.
	Stale bool `json:"stale,omitempty"`
}

type registrySummary struct {
	Type       string    `json:"type"`
	Synced     int       `json:"synced"`
	Pending    int       `json:"pending"`
	Disabled   int       `json:"disabled"`
	Errors     int       `json:"errors"`
	Adopted    int       `json:"adopted"`
	Drifted    int       `json:"drifted"`
	ObservedAt time.Time `json:"observed_at,omitzero"`
	Fresh      bool      `json:"fresh"`
	Steps      *int      `json:"steps,omitempty"`
	DryRun     bool      `json:"dry_run,omitempty"`
}

// Step writes one step of "catalog apply" at once, since the next may take a while.
func (o *Output) Step(s reconcile.Step) {
	defer func() { _ = o.flush() }() // the error stays for the last flush
	if o.format == JSON {
		o.record(stepRecord{"step", s})
		return
	}
	p, what := o.stdout, string(s.Action)+" "+s.Name
	switch s.Outcome {
	case reconcile.Planned:
		p.Line(p.Paint(Bold, "would "+what))
		for _, statement := range s.Statements {
			p.Line("  ", phrase.Escape(statement))
		}
	case reconcile.Done:
		p.verdictOn(what, Green, "done", "")
	case reconcile.Waiting:
		p.verdictOn(what, Yellow, "waiting", " until its new name is confirmed")
	case reconcile.Refused:
		p.verdictOn(what, Red, "failed", ": "+s.Error)
	case reconcile.Unknown:
		p.verdictOn(what, Red, "interrupted", "")
	}
}

func (p *Printer) verdictOn(subject string, style Style, verdict, rest string) {
	p.Line(phrase.Escape(subject), ": ", p.Paint(style, verdict), phrase.Escape(rest))
}

// Applied ends the output of "catalog apply". In text, it shows only what no step has spoken for.
func (o *Output) Applied(r reconcile.Review, steps []reconcile.Step, dryRun bool) error {
	summary := summarize(r)
	summary.Steps, summary.DryRun = new(len(steps)), dryRun
	if o.format == JSON {
		return o.statusRecords(r, summary)
	}
	spokenFor := map[string]bool{}
	for _, step := range steps {
		spokenFor[step.Name] = true
	}
	for _, s := range r.Statuses {
		switch {
		case spokenFor[s.Name]:
		case s.Drift == reconcile.Vanished:
			o.stdout.verdictOn(s.Name, Plain, statusDetail(s), "")
		case s.Error != "":
			o.stdout.verdictOn(s.Name, Red, "error", ": "+s.Error)
		case s.Provenance == reconcile.Adopted:
			o.stdout.verdictOn(s.Name, Plain, "adopted", ": "+statusDetail(s))
		}
	}
	o.stdout.restartWarnings(r)
	return o.oneRecord(summary, summary.String())
}

// Statuses writes what "catalog status" found.
func (o *Output) Statuses(r reconcile.Review) error {
	summary := summarize(r)
	if o.format == JSON {
		return o.statusRecords(r, summary)
	}
	styles := map[reconcile.Summary]Style{reconcile.Synced: Green, reconcile.Pending: Yellow, reconcile.Failed: Red}
	rows := [][]Cell{styled(Bold, "NAME", "CONNECTOR", "PROVENANCE", "STATUS", "VERSION", "DETAIL")}
	for _, s := range r.Statuses {
		rows = append(rows, []Cell{
			{Text: s.Name}, {Text: s.Connector}, {Text: string(s.Provenance)}, {Style: styles[s.Status], Text: string(s.Status)},
			{Text: shortVersion(cmp.Or(s.Desired, s.Effective))}, {Text: statusDetail(s)},
		})
	}
	if len(r.Statuses) > 0 {
		o.stdout.Grid("", rows)
	}
	o.stdout.restartWarnings(r)
	return o.oneRecord(summary, summary.String())
}

func (o *Output) statusRecords(r reconcile.Review, summary registrySummary) error {
	for _, s := range r.Statuses {
		o.record(statusRecord{"catalog", s, restartWarningOf(r, s.Name), !r.Fresh})
	}
	return o.oneRecord(summary)
}

func statusDetail(s reconcile.Status) string {
	var parts []string
	if s.Drift != "" {
		parts = append(parts, "drift: "+map[reconcile.Drift]string{
			reconcile.Missing:  "missing from Trino",
			reconcile.Replaced: "replaced in Trino",
			reconcile.Unloaded: "Trino could not load it",
			reconcile.Vanished: "its entry has vanished",
		}[s.Drift])
	}
	switch {
	case s.Error != "":
		parts = append(parts, s.Error)
	case s.Drift == reconcile.Vanished:
		parts = append(parts, "it runs until apply --prune drops it")
	case s.RenamedTo != "":
		parts = append(parts, "apply will "+string(cmp.Or(s.Action, reconcile.Drop))+" it once "+s.RenamedTo+" is confirmed")
	case s.Action != "":
		parts = append(parts, "apply will "+string(s.Action)+" it")
	case s.Provenance == reconcile.Adopted:
		parts = append(parts, "made by someone else, and left alone")
	case s.Provenance == reconcile.Local:
		parts = append(parts, "for sqlpath alone")
	}
	return strings.Join(parts, "; ")
}

func summarize(r reconcile.Review) registrySummary {
	sum := registrySummary{Type: "summary", ObservedAt: r.ObservedAt, Fresh: r.Fresh}
	counts := map[reconcile.Summary]*int{
		reconcile.Synced: &sum.Synced, reconcile.Pending: &sum.Pending, reconcile.Disabled: &sum.Disabled, reconcile.Failed: &sum.Errors,
	}
	for _, s := range r.Statuses {
		if s.Provenance == reconcile.Adopted && s.Status == reconcile.Synced {
			sum.Adopted++
		} else {
			*counts[s.Status]++
		}
		if s.Drift != "" {
			sum.Drifted++
		}
	}
	return sum
}

func (sum registrySummary) String() string {
	var counts []string
	add := func(n int, what string) {
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", what))
		}
	}
	add(sum.Synced, "synced")
	add(sum.Pending, "pending")
	add(sum.Disabled, "to drop")
	add(sum.Errors, "in error")
	add(sum.Adopted, "adopted")
	add(sum.Drifted, "with drift")
	line := cmp.Or(strings.Join(counts, ", "), "No catalogs") + "."
	switch {
	case sum.DryRun:
		line = "Dry run: nothing was changed. " + line
	case sum.Steps != nil && *sum.Steps == 0:
		line = "Nothing was sent to Trino. " + line
	case sum.ObservedAt.IsZero():
		line += " Trino has not been looked at: pass --trino URL."
	case !sum.Fresh:
		line += " Trino was last looked at on " + sum.ObservedAt.Format("2006-01-02 at 15:04 MST") + ", and may have changed since."
	}
	return line
}
