// Package diff reports the references that a change of settings, DDL or snapshot would rebind, break or mend.
package diff

import (
	"context"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/resolve"
)

// Diff is one run of the audit.
type Diff struct {
	audit.Streams
	Units []*audit.Unit
	// Before and After hold the starting session of each job.
	Before, After []*resolve.Session
	// Deployed lists the stored objects that the init files define.
	Deployed []audit.Definition
	// Notes are remarks on how the sides were made.
	Notes []string
	JSON  bool
	// Strict counts every unchecked name against the verdict.
	Strict         bool
	AllowUncertain bool

	logs *audit.LogReader
}

// sessions holds a unit's session on each side.
type sessions struct {
	before *resolve.Session
	// now has the new settings, and views and functions as they were deployed under the old.
	now *resolve.Session
	// redeployed has them as the new settings would create them. It is nil if that makes no difference.
	redeployed *resolve.Session
}

func (s sessions) all() []*resolve.Session {
	if s.redeployed == nil {
		return []*resolve.Session{s.before, s.now}
	}
	return []*resolve.Session{s.before, s.now, s.redeployed}
}

// Run writes the changes, and then the verdict.
func (d *Diff) Run(ctx context.Context) (*Summary, error) {
	world, err := audit.Settle(ctx, d.Units, d.Before)
	if err != nil {
		return nil, err
	}
	redeployed, err := d.redeployed(ctx, world)
	if err != nil {
		return nil, err
	}
	before, now := world.Sessions(d.Before), world.Sessions(d.After)
	d.logs = audit.NewLogReader()
	summary := d.newSummary()
	emit := func(b *batch) error {
		summary.add(&b.tally)
		d.Progress.Add(b.Statements)
		if b.text.Len() == 0 {
			return nil
		}
		_, err := d.Out.Write(b.text.Bytes())
		return err
	}
	if err := audit.InOrder(ctx, audit.Tasks(d.Units, d.In), func(task audit.Task) (*batch, error) {
		sides, err := audit.TakeEach(task.Index, before, now, redeployed)
		if err != nil {
			return nil, err
		}
		return d.diffTask(ctx, task, sessions{sides[0], sides[1], sides[2]}), ctx.Err()
	}, emit); err != nil {
		return nil, err
	}
	stored, err := d.diffStored(ctx, world)
	if err == nil {
		err = emit(stored)
	}
	if err != nil {
		return nil, err
	}
	d.Progress.Clear()
	d.conclude(summary)
	return summary, d.write(summary)
}

// redeployed returns nil if the new settings would create the same objects as the old.
func (d *Diff) redeployed(ctx context.Context, world *audit.World) (sessions *audit.Sessions, err error) {
	next, err := audit.Settle(ctx, d.Units, d.After)
	if err == nil && len(d.Units) > 1 && !next.Equal(world) {
		sessions = next.Sessions(d.After)
	}
	return sessions, err
}
