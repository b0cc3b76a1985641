package shell

import (
	"context"
	"errors"

	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/resolve"
)

const tryName = `\try`

func (c *call) try(ctx context.Context) error {
	trial := workspace.Trial{Before: c.Session.Clone(), After: c.Session.Clone(), OnlyPath: true}
	changesSession := false
	for _, span := range parser.Split(c.argument) {
		result, err := trial.After.Exec(ctx, c.argument[span.Start:span.End], resolve.Untrusted())
		if err != nil {
			return err
		}
		if len(result.Holes) > 0 || len(result.Blocks) > 0 {
			return errors.New("what it does depends on a branch or on an unset variable; try the plain statement")
		}
		changesSession = changesSession || result.Effects.ChangesSession || len(result.Edits) > 0
		trial.OnlyPath = trial.OnlyPath && len(result.PathEntries) > 0
		trial.Edits = append(trial.Edits, result.Edits...)
	}
	if !changesSession {
		c.say("it changes nothing that a name could depend on")
		return nil
	}
	out := report.Diff{Output: c.Out.Output}
	summary, err := diff.Try(ctx, c.Home, trial, c.past.again(ctx, trial), out.Sink())
	if err != nil {
		return err
	}
	out.Tried(summary, trial, c.past.forgotten)
	c.Unanswered += summary.Unanswered
	return nil
}

// again returns each distinct statement that ran and changed nothing, ready to run
// on both sides of a trial, in the schema that it was typed in unless the trial is a USE.
func (p *past) again(ctx context.Context, trial workspace.Trial) (typed []diff.Typed) {
	type key struct{ schema, text string }
	seen := map[key]bool{}
	isUse := !trial.Before.CurrentSchema().EqualFold(trial.After.CurrentSchema())
	for _, s := range p.steps {
		schema := s.before.CurrentSchema().Quoted()
		if s.statement == nil || !s.isRepeatable || seen[key{schema, s.statement.Text}] {
			continue
		}
		seen[key{schema, s.statement.Text}] = true
		t := diff.Typed{Statement: new(*s.statement), Before: trial.Before.Clone(), After: trial.After.Clone()}
		if t.File == "" {
			t.File, t.Locate = s.shown, func(int) diag.Position { return diag.Position{} }
		}
		if !isUse {
			// If the schema is gone, the statement runs where the shell now is.
			_, _ = t.Before.Exec(ctx, "USE "+schema)
			_, _ = t.After.Exec(ctx, "USE "+schema)
		}
		typed = append(typed, t)
	}
	return typed
}
