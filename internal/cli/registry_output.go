package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
	"sqlpath.example/sqlpath.git/internal/report"
)

// registryOutput writes what status and apply have to say, as text or JSON.
type registryOutput struct {
	*report.Printer
	buffer *bufio.Writer // It keeps the first write error for finish.
	json   bool
	steps  []reconcile.Step
	risks  map[string]restartRisk
}

type stepRecord struct {
	Type string `json:"type"`
	reconcile.Step
}

type statusRecord struct {
	Type string `json:"type"`
	reconcile.Status
	restartRisk
	// Stale says that the command did not itself look at Trino.
	Stale bool `json:"stale,omitempty"`
}

type registrySummary struct {
	Type     string `json:"type"`
	Synced   int    `json:"synced"`
	Pending  int    `json:"pending"`
	Disabled int    `json:"disabled"`
	Errors   int    `json:"errors"`
	Adopted  int    `json:"adopted"`
	Drifted  int    `json:"drifted"`
	// ObservedAt is the time of the last look at Trino, which was this command's own if Fresh.
	ObservedAt time.Time `json:"observed_at,omitzero"`
	Fresh      bool      `json:"fresh"`
	Steps      *int      `json:"steps,omitempty"`
	DryRun     bool      `json:"dry_run,omitempty"`
}

func (a *app) newRegistryOutput() *registryOutput {
	buffer := bufio.NewWriter(a.stdout)
	return &registryOutput{Printer: report.NewPrinter(buffer, report.UseColor(a.stdout)), buffer: buffer, json: a.format == "json"}
}

func (o *registryOutput) finish(err error, findings bool) error {
	if err := cmp.Or(o.buffer.Flush(), err); err != nil || !findings {
		return err
	}
	return errFindings
}

func (o *registryOutput) step(s reconcile.Step) {
	o.steps = append(o.steps, s)
	defer o.buffer.Flush() // The next step may take a while.
	if o.json {
		_ = report.NewEncoder(o.buffer).Encode(stepRecord{"step", s})
		return
	}
	what := string(s.Action) + " " + s.Name
	switch s.Outcome {
	case reconcile.Planned:
		o.Line(o.Paint(report.Bold, "would "+what))
		for _, statement := range s.Statements {
			o.Line("  ", o.Paint(report.Plain, statement))
		}
	case reconcile.Done:
		o.Line(o.Paint(report.Plain, what+": "), o.Paint(report.Green, "done"))
	case reconcile.Waiting:
		o.Line(o.Paint(report.Plain, what+": "), o.Paint(report.Yellow, "waiting"), " until its new name is confirmed")
	case reconcile.Refused:
		o.Line(o.Paint(report.Plain, what+": "), o.Paint(report.Red, "failed"), ": ", o.Paint(report.Plain, s.Error))
	case reconcile.Unknown:
		o.Line(o.Paint(report.Plain, what+": "), o.Paint(report.Red, "interrupted"))
	}
}

// afterApply shows, in text, only what no step has spoken for.
func (o *registryOutput) afterApply(statuses []reconcile.Status) {
	if o.json {
		o.statuses(statuses, true)
		return
	}
	spokenFor := map[string]bool{}
	for _, step := range o.steps {
		spokenFor[step.Name] = true
	}
	for _, s := range statuses {
		switch {
		case spokenFor[s.Name]:
		case s.Drift == reconcile.Vanished:
			o.Line(o.Paint(report.Plain, s.Name+": "+detailOf(s)))
		case s.Error != "":
			o.Line(o.Paint(report.Plain, s.Name+": "), o.Paint(report.Red, "error"), ": ", o.Paint(report.Plain, s.Error))
		case s.Provenance == reconcile.Adopted:
			o.Line(o.Paint(report.Plain, s.Name+": adopted: "+detailOf(s)))
		}
	}
	o.warnOfRestart()
}

func (o *registryOutput) warnOfRestart() {
	for _, name := range slices.Sorted(maps.Keys(o.risks)) {
		risk := o.risks[name]
		o.Line(o.Paint(report.Plain, name+": "), o.Paint(report.Yellow, "warning"), ": ", o.Paint(report.Plain, risk.Warning))
		if risk.Restore != "" {
			o.Line("  ", o.Paint(report.Plain, risk.Restore))
		}
	}
}

func (o *registryOutput) statuses(statuses []reconcile.Status, fresh bool) {
	if o.json {
		for _, s := range statuses {
			_ = report.NewEncoder(o.buffer).Encode(statusRecord{"catalog", s, o.risks[s.Name], !fresh})
		}
		return
	}
	if len(statuses) == 0 {
		return
	}
	styles := map[reconcile.Summary]report.Style{reconcile.Synced: report.Green, reconcile.Pending: report.Yellow, reconcile.Failed: report.Red}
	var heading []report.Cell
	for _, title := range []string{"NAME", "CONNECTOR", "PROVENANCE", "STATUS", "VERSION", "DETAIL"} {
		heading = append(heading, report.Cell{Style: report.Bold, Text: title})
	}
	rows := [][]report.Cell{heading}
	for _, s := range statuses {
		rows = append(rows, []report.Cell{
			{Text: s.Name}, {Text: s.Connector}, {Text: string(s.Provenance)}, {Style: styles[s.Status], Text: string(s.Status)},
			{Text: shortVersion(cmp.Or(s.Desired, s.Effective))}, {Text: detailOf(s)},
		})
	}
	o.Grid("", rows)
	o.warnOfRestart()
}

func detailOf(s reconcile.Status) string {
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

func summarize(statuses []reconcile.Status, state *registry.State, fresh bool) registrySummary {
	sum := registrySummary{Type: "summary", Fresh: fresh}
	if look := state.Ledger.Observed; look != nil {
		sum.ObservedAt = look.At
	}
	counts := map[reconcile.Summary]*int{
		reconcile.Synced: &sum.Synced, reconcile.Pending: &sum.Pending, reconcile.Disabled: &sum.Disabled, reconcile.Failed: &sum.Errors,
	}
	for _, s := range statuses {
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

func (o *registryOutput) summary(sum registrySummary) {
	if o.json {
		_ = report.NewEncoder(o.buffer).Encode(sum)
		return
	}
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
	o.Line(line)
}
