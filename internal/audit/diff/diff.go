// Package diff finds the references that a change of settings, DDL or snapshot would rebind, break or mend.
package diff

import (
	"cmp"
	"context"
	"reflect"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// Options say what passes.
type Options struct {
	// Strict counts every unchecked name against the verdict.
	Strict         bool
	AllowUncertain bool
}

// Item is a change and where it is, or else something that could not be compared.
// Place is empty for a change in an object that only a catalog has.
type Item struct {
	diag.Place
	diag.Origin
	*Change
	Missed *diag.Diagnostic
}

// Run yields what the workspace's change does to each statement, and then to each stored view and function.
func Run(ctx context.Context, w *workspace.Workspace, options Options, sink audit.Sink[Item]) (*Summary, error) {
	sides, err := w.Start(ctx)
	if err != nil {
		return nil, err
	}
	worlds := sides.Worlds
	if len(w.Units) > 1 { // or else none sees another's objects
		redeployed, err := w.Settle(ctx, sides.After)
		if err != nil {
			return nil, err
		}
		if !reflect.DeepEqual(redeployed.Objects(), worlds[oldSide].Objects()) {
			worlds = append(worlds, redeployed)
		}
	}
	summary := &Summary{Sides: sides, byKey: map[groupKey]*Group{}}
	newBatch := func() *batch { return &batch{audit.NewBatch(sink, &summary.Coverage), summary, map[string]bool{}} }
	err = w.Each(ctx, worlds, func(task *workspace.Task) func() error {
		b := newBatch()
		b.task(ctx, task)
		return b.Deliver
	})
	if err != nil {
		return nil, err
	}
	last := newBatch()
	for _, d := range sides.Doubts {
		last.doubt(d)
	}
	if summary.Statements+summary.NotCompared == 0 {
		last.doubt(diag.Diagnostic{Severity: diag.Notice, Code: source.CodeNoStatement, Message: "no statement in " + strings.Join(w.Paths, ", ")})
	}
	last.stored(ctx, sides)
	err = cmp.Or(ctx.Err(), last.Deliver())
	summary.Close(w.Units)
	summary.conclude(options)
	return summary, err
}

// The indexes of the worlds, and of a task's sessions.
const (
	oldSide = iota
	// newSide has the new settings, and views and functions as they were deployed under the old.
	newSide
	// redeployedSide has them as the new settings would create them. It is left out if that makes no difference.
	redeployedSide
)
