package workspace

import (
	"context"
	"iter"
	"runtime"

	"github.com/sourcegraph/conc/stream"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/source/querylog"
	"sqlpath.example/sqlpath.git/resolve"
)

// Task is one piece of an audit: a unit of files, or some lines of a unit's log.
type Task struct {
	Unit *Unit
	// Sessions holds the unit's session in each world.
	Sessions []*resolve.Session

	workspace *Workspace
	lines     []querylog.Line
	// err says why the rest of the log cannot be read.
	err error
}

// tasksPerCore is how many tasks may be under way, or waiting their turn to be
// delivered. It is what bounds the memory of a run over a log.
const tasksPerCore = 4

// Each works on the units that are reported on, on all cores, reading logs as it goes.
// What work returns is called in the order of the tasks and one at a time, so it should have little to do.
func (w *Workspace) Each(ctx context.Context, worlds []*World, work func(*Task) (deliver func() error)) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	inOrder := stream.New().WithMaxGoroutines(runtime.GOMAXPROCS(0) * tasksPerCore)
	for task := range w.tasks() {
		inOrder.Go(func() stream.Callback {
			for _, world := range worlds {
				task.Sessions = append(task.Sessions, world.sessionOf(task.Unit, false))
			}
			deliver := work(task)
			return func() {
				if ctx.Err() != nil {
					return
				}
				if err := deliver(); err != nil {
					fail(err)
				}
			}
		})
		if ctx.Err() != nil {
			break
		}
	}
	inOrder.Wait()
	return context.Cause(ctx)
}

func (w *Workspace) tasks() iter.Seq[*Task] {
	return func(yield func(*Task) bool) {
		for _, unit := range w.Units {
			if unit.Log != "" {
				for lines, err := range readLog(unit.Log, w.options.Stdin) {
					if !yield(&Task{Unit: unit, workspace: w, lines: lines, err: err}) {
						return
					}
				}
			} else if unit.reviewed() && !yield(&Task{Unit: unit}) {
				return
			}
		}
	}
}

// Files yields the files that are reported on. Those between them run only for their effect on the sessions.
func (t *Task) Files(ctx context.Context) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, file := range t.Unit.Files {
			if file.Context {
				t.apply(ctx, file)
			} else if !yield(file) {
				return
			}
		}
	}
}

func (t *Task) apply(ctx context.Context, file *File) {
	if file.Err != nil {
		return
	}
	for s := range Statements(file.Source, nil, t.Sessions...) {
		for _, session := range t.Sessions {
			_, _ = session.Exec(ctx, s.Text, resolve.OnlyChanges(), resolve.Brief())
		}
	}
}

// Lines yields each statement of the log, and for each world a session with the
// line's own catalog, schema and path. It tells missed of what gives no statement.
func (t *Task) Lines(ctx context.Context, missed func(diag.Diagnostic)) iter.Seq2[*Statement, []*resolve.Session] {
	return func(yield func(*Statement, []*resolve.Session) bool) {
		for _, line := range t.lines {
			s, entry, err := decodeLine(t.Unit.Log, line)
			sessions := make([]*resolve.Session, len(t.Sessions))
			for i := 0; err == nil && i < len(sessions); i++ {
				sessions[i], err = t.workspace.lineSession(ctx, lineContext{t.Sessions[i], entry.Catalog, entry.Schema, entry.Path})
			}
			if err != nil {
				damage := damageAt(t.Unit.Log, line, err)
				damage.Origin = s.Origin
				missed(damage)
			} else if !yield(s, sessions) {
				return
			}
		}
		if t.err != nil {
			missed(Unreadable(t.Unit.Log, t.err))
		}
	}
}

// Unreadable returns the diagnostic for an input that could not be read.
func Unreadable(name string, err error) diag.Diagnostic {
	return diag.Diagnostic{Severity: diag.Error, Code: UnreadableFile, Message: err.Error(), Place: diag.Place{File: name}}
}
