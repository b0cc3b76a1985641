// Package check finds the errors and the doubtful names of files and query logs.
package check

import (
	"context"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// Options say what counts as a finding.
type Options struct {
	// Strict makes findings of unchecked names and of notices.
	Strict bool
	// Ignore lists the codes and conditions to silence.
	Ignore []string
	// Baseline, if set, excuses the findings that it holds.
	Baseline *Baseline
	// Accept, if set, is given every finding, and they are not yielded.
	Accept *BaselineUpdate
}

// Checked is a statement and its findings. Statement is nil for findings that belong to none.
type Checked struct {
	Statement *workspace.Statement
	Findings  []Finding
}

// Run yields the findings of the starting paths, and then each statement.
func Run(ctx context.Context, w *workspace.Workspace, options Options, sink audit.Sink[Checked]) (*Summary, error) {
	sides, err := w.Start(ctx)
	if err != nil {
		return nil, err
	}
	summary := &Summary{}
	inBatch := func(work func(*batch)) func() error {
		yield, deliver := sink()
		b := &batch{Options: options, yield: yield, accepted: map[string]accepted{}}
		work(b)
		return func() error {
			summary.add(&b.summary)
			for file, findings := range b.accepted {
				options.Accept.found.add(file, findings)
			}
			return deliver(b.summary.Statements)
		}
	}
	deliver := inBatch(func(b *batch) { b.starts(ctx, sides.Worlds[0].Whole(), w.SettingsFile()) })
	if err := deliver(); err != nil {
		return nil, err
	}
	err = w.Each(ctx, sides.Worlds, func(task *workspace.Task) func() error {
		return inBatch(func(b *batch) { b.task(ctx, task) })
	})
	summary.Close(w.Units)
	return summary, err
}
