package diff

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/replay"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// batch is the outcome of one task.
type batch struct {
	tally
	text bytes.Buffer
	// records is nil for text, which is all written at the end.
	records *json.Encoder
	// defined holds the views and functions that the unit has created so far.
	defined map[string]bool
}

func (d *Diff) newBatch() *batch {
	b := &batch{defined: map[string]bool{}}
	if d.JSON {
		b.records = report.NewEncoder(&b.text)
	}
	return b
}

func (d *Diff) diffTask(ctx context.Context, task audit.Task, sides sessions) *batch {
	b := d.newBatch()
	for _, file := range task.Unit.Files {
		b.file(ctx, file, sides)
	}
	for _, line := range task.Lines {
		s, own, damage := d.logs.Read(ctx, task.Unit.Log, line, sides.all()...)
		if damage != nil {
			b.miss(*damage, s.Origin)
			continue
		}
		own = append(own, nil)
		b.statement(ctx, s, sessions{own[0], own[1], own[2]})
	}
	if task.Err != nil {
		b.Unreadable++
		b.miss(audit.Unreadable(task.Unit.Log, task.Err), audit.Origin{})
	}
	return b
}

func (b *batch) file(ctx context.Context, file *audit.File, sides sessions) {
	switch {
	case file.Context:
		if file.Err == nil {
			audit.Apply(ctx, file.Source, sides.all()...)
		}
	case !b.CountFile(file):
		b.miss(audit.Unreadable(file.Name, file.Err), audit.Origin{})
	default:
		audit.Replay(file.Source, sides.all(), func(s *audit.Statement) { b.statement(ctx, s, sides) }, func(notice report.Diagnostic) {
			if audit.HidesSQL(notice.Code) {
				b.miss(notice, audit.Origin{})
			}
		})
	}
}

func (b *batch) statement(ctx context.Context, s *audit.Statement, sides sessions) {
	pathDiffers := PathDiffers(sides.before, sides.now)
	before, after := s.Bind(ctx, sides.before), s.Bind(ctx, sides.now)
	redeployed := after
	if sides.redeployed != nil {
		redeployed = s.Bind(ctx, sides.redeployed)
	}
	s.Result = before
	b.Count(before)
	if b.blind(s, after, redeployed) {
		return
	}
	changes := Compare(before, after, pathDiffers)
	if s.Item != nil {
		b.schedule(changes, before)
	}
	if redeployed != after {
		changes = withLater(changes, Compare(before, redeployed, pathDiffers))
	}
	b.record(changes, s.Origin, s.Item == nil, func(c *Change) place {
		return place{Place: audit.Place{File: s.File, Position: s.Locate(c.Span.Start)}, sql: before.SQL}
	})
}

// PathDiffers reports whether two sessions have different live paths.
func PathDiffers(a, b *resolve.Session) bool {
	return !slices.EqualFunc(a.Path(), b.Path(), path.Name.EqualFold)
}

// schedule marks what waits for the file to be deployed again: the names in a
// stored view or function that it creates, whose deployed copy is audited apart.
func (b *batch) schedule(changes []Change, result *resolve.Result) {
	creates := false
	for _, d := range result.Defined {
		if d.Object.Body != nil {
			b.defined[strings.ToLower(audit.FullName(d))], creates = true, true
		}
	}
	for i := range changes {
		if creates || b.defined[strings.ToLower(audit.Holder(changes[i].Via))] {
			changes[i].When = NextDeploy
		}
	}
}

// withLater adds the changes that come only once the other files are deployed again.
func withLater(now, later []Change) []Change {
	seen := map[identity]bool{}
	for i := range now {
		seen[now[i].identity()] = true
	}
	for _, c := range later {
		if c.When = NextDeploy; !seen[c.identity()] {
			now = append(now, c)
		}
	}
	return now
}

// blind reports a statement that could not be compared, and whether it is one.
func (b *batch) blind(s *audit.Statement, others ...*resolve.Result) bool {
	for _, result := range append([]*resolve.Result{s.Result}, others...) {
		if failure := audit.Unanswered(result); failure != nil {
			if result != s.Result {
				b.Unanswered++
			}
			b.note(s.Diagnostic(report.Error, replay.CatalogFailed, failure.Message, "", failure.Span), s.Origin)
			return true
		}
	}
	unread, isUnread := audit.Unparsed(s, s.Result)
	if _, still := audit.Unparsed(s, others[0]); isUnread && still {
		b.note(unread, s.Origin)
		return true
	}
	return false
}

// miss notes an input, or a line of one, that gave no statement.
func (b *batch) miss(d report.Diagnostic, origin audit.Origin) {
	if d.Code == replay.CatalogFailed {
		b.Unanswered++
	}
	b.note(d, origin)
}

// note records something that could not be compared.
func (b *batch) note(d report.Diagnostic, origin audit.Origin) {
	if b.NotCompared++; len(b.missed) < placesShown {
		b.missed = append(b.missed, d)
	}
	if b.records != nil {
		_ = b.records.Encode(audit.DiagnosticRecord{DiagnosticRecord: d.Record(), Origin: origin})
	}
}

type changeRecord struct {
	Type string `json:"type"`
	audit.Place
	audit.Origin
	*Change
}

// record tallies the changes of one statement.
func (b *batch) record(changes []Change, origin audit.Origin, logged bool, locate func(*Change) place) {
	b.serial++
	for i := range changes {
		c := &changes[i]
		at := locate(c)
		at.Origin, at.ref, at.via, at.logged = origin, c.Ref, c.Via, logged
		if b.count(c, at); b.records != nil {
			_ = b.records.Encode(changeRecord{"change", at.Place, origin, c})
		}
	}
}
