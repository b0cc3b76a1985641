package audit

import (
	"context"
	"errors"
	"io"
	"iter"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"sqlpath.example/sqlpath.git/internal/source"
)

// Task is one piece of work: a unit of files, or some lines of a unit's log.
type Task struct {
	// Index is the unit's.
	Index int
	Unit  *Unit
	Lines []source.LogLine
	// Err says why the rest of the log cannot be read.
	Err error
}

// Tasks cuts the units that are reported on into tasks, reading logs as it goes.
func Tasks(units []*Unit, stdin io.Reader) iter.Seq[Task] {
	return func(yield func(Task) bool) {
		for i, unit := range units {
			task := Task{Index: i, Unit: unit}
			if unit.Log != "" && !logTasks(task, stdin, yield) {
				return
			}
			if unit.Log == "" && unit.Reviewed() && !yield(task) {
				return
			}
		}
	}
}

func logTasks(task Task, stdin io.Reader, yield func(Task) bool) (more bool) {
	log, err := source.OpenLog(task.Unit.Log, stdin)
	if task.Err = err; err != nil {
		return yield(task)
	}
	defer log.Close()
	for task.Err == nil {
		if task.Lines, task.Err = log.Next(); errors.Is(task.Err, io.EOF) {
			break
		}
		if !yield(task) {
			return false
		}
	}
	return true
}

// tasksAhead is how many tasks for each core may be under way or waiting their
// turn to be emitted. It is what bounds the memory of a run over a log.
const tasksAhead = 4

// InOrder works on tasks on all cores, and emits the results one at a time, in
// the order of the tasks. Emitting is serial, so work should leave it little to do.
func InOrder[T, R any](ctx context.Context, tasks iter.Seq[T], work func(T) (R, error), emit func(R) error) error {
	type slot struct {
		task T
		done chan R
	}
	cores := runtime.GOMAXPROCS(0)
	waiting, ordered := make(chan slot, cores*tasksAhead+2), make(chan slot, cores*tasksAhead)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(waiting)
		defer close(ordered)
		for task := range tasks {
			s := slot{task, make(chan R, 1)}
			select {
			case ordered <- s:
				waiting <- s // it has room for all that ordered lets through
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	for range cores {
		group.Go(func() error {
			for s := range waiting {
				result, err := work(s.task)
				if err != nil {
					return err
				}
				s.done <- result
			}
			return nil
		})
	}
	group.Go(func() error {
		for s := range ordered {
			select {
			case result := <-s.done:
				if err := emit(result); err != nil {
					return err
				}
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	return group.Wait()
}

// Headroom spaces out garbage collections until the function that it returns is
// called. Streaming keeps so little alive that they would otherwise run without
// pause, and stop every core each time. The bytes are never touched, so never resident.
func Headroom() (release func()) {
	ballast := make([]byte, 32<<20)
	return func() { runtime.KeepAlive(ballast) }
}

// each calls work for every item, on all cores.
func each[T any](ctx context.Context, items []T, work func(T) error) error {
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					return nil
				}
				if err := work(items[i]); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
