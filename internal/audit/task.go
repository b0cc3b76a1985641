package audit

import (
	"errors"
	"io"
	"iter"

	"sqlpath.example/sqlpath.git/internal/source/querylog"
)

// Task is one piece of work: a unit of files, or some lines of a unit's log.
type Task struct {
	// Index is the unit's.
	Index int
	Unit  *Unit
	Lines []querylog.Line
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
	log, err := querylog.Open(task.Unit.Log, stdin)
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
