package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

const tryName = `\try`

func (c *call) try(ctx context.Context) error {
	trial := workspace.Trial{Before: c.Session.Clone(), After: c.Session.Clone(), OnlyPath: true}
	changesSession := false
	for _, span := range parser.Split(c.argument) {
		sql := c.argument[span.Start:span.End]
		result, err := trial.After.Exec(ctx, sql, resolve.Untrusted())
		if err := cmp.Or(err, checkTried(trial.After, result)); err != nil {
			return err
		}
		changesSession = changesSession || result.Effects.ChangesSession || len(result.Edits) > 0
		trial.OnlyPath = trial.OnlyPath && len(result.PathEntries) > 0
		trial.Statements, trial.Edits = append(trial.Statements, sql), append(trial.Edits, result.Edits...)
		c.noteMissing(ctx, trial.After, result.PathEntries)
	}
	if !changesSession {
		c.say("it changes nothing that a name could depend on")
		return nil
	}
	out := report.Diff{Output: c.Out.Output}
	summary, err := diff.Try(ctx, c.Home, trial, diff.Past{Typed: c.past.again(ctx, trial), Forgotten: c.past.forgotten}, out.Sink())
	if err != nil {
		return err
	}
	out.Tried(summary, trial)
	c.Unanswered += summary.Unanswered
	return nil
}

// checkTried refuses a statement that would pass for safe only because it does not do what it seems to.
func checkTried(session *resolve.Session, result *resolve.Result) error {
	if len(result.Holes) > 0 || len(result.Blocks) > 0 {
		return errors.New("what it does depends on a branch or on an unset variable; try the plain statement")
	}
	for _, w := range result.Warnings {
		if w.Code == resolve.NotAPath || w.Code == resolve.ResetPath {
			return &resolve.Error{Condition: w.Code, Message: w.Message, Hint: w.Hint}
		}
	}
	for _, key := range result.Settings {
		isModelled := session.Obeys(key) || strings.HasPrefix(key, catalogconf.Prefix)
		if strings.HasPrefix(key, "spark.") && !isModelled && len(result.Settings) == 1 {
			return fmt.Errorf("sqlpath follows no setting called %s, so it cannot tell what this changes", key)
		}
	}
	return nil
}

func (c *call) noteMissing(ctx context.Context, session *resolve.Session, entries []resolve.PathEntry) {
	for _, entry := range entries {
		if entry.Name == nil {
			continue
		}
		if _, err := list(ctx, session, entry.Name, catalog.Relations); errors.Is(err, catalog.ErrNotFound) {
			c.say("The entry " + entry.Name.String() + " does not exist.")
		}
	}
}

// again returns each distinct statement that could be run again, in the session that it was typed in and in that after the trial.
// One is left out if the trial fails there, since it is older than what the trial is about.
func (p *past) again(ctx context.Context, trial workspace.Trial) (typed []diff.Typed) {
	type key struct{ schema, path, text string }
	seen := map[key]bool{}
	for _, s := range slices.Backward(p.steps) {
		if s.statement == nil || !s.isRepeatable {
			continue
		}
		k := key{s.before.CurrentSchema().String(), path.New(s.before.Path()...).String(), s.statement.Text}
		if seen[k] {
			continue
		}
		seen[k] = true
		after, err := trial.Apply(ctx, s.before)
		if err != nil {
			continue
		}
		t := diff.Typed{Statement: new(*s.statement), Before: s.before, After: after}
		if t.File == "" {
			t.File, t.Locate = s.shown, func(int) diag.Position { return diag.Position{} }
		}
		typed = append(typed, t)
	}
	slices.Reverse(typed)
	return typed
}
