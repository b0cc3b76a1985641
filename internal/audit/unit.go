// Package audit holds what check, diff and qualify share: finding and reading
// the files, making the objects that one file creates known to the others, and
// working on all cores with output in a stable order.
package audit

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/readers"
)

// Input is a file or a query log to audit.
type Input struct {
	Name string
	// Job is the index of the starting session that it runs in.
	Job int
	// InOrder makes it share one session with the other such files of its job.
	InOrder bool
	// Context says that it is read only for the objects that it creates.
	Context bool
	// Argument is the index of the command-line argument that led to it.
	Argument int
	// Outside says that it is a link which a walk may not follow.
	Outside bool
}

// File is an input that is not a log, once read.
type File struct {
	Input
	// Source is nil if Err says why it could not be read.
	Source *source.File
	Err    error
}

// Unit is what runs from one starting session: files in order, or else a query log.
type Unit struct {
	Job   int
	Files []*File
	Log   string
}

// Reviewed reports whether any of the unit is to be reported on.
func (u *Unit) Reviewed() bool {
	return u.Log != "" || slices.ContainsFunc(u.Files, func(f *File) bool { return !f.Context })
}

// Load reads the files, and groups the inputs into units.
func Load(ctx context.Context, inputs []Input) ([]*Unit, error) {
	var units []*Unit
	var files []*File
	ordered := map[int]*Unit{}
	for _, input := range inputs {
		if readers.IsLog(input.Name) && !input.Outside {
			units = append(units, &Unit{Job: input.Job, Log: input.Name})
			continue
		}
		unit := ordered[input.Job]
		if unit == nil || !input.InOrder {
			unit = &Unit{Job: input.Job}
			units = append(units, unit)
		}
		if input.InOrder {
			ordered[input.Job] = unit
		}
		file := &File{Input: input}
		unit.Files, files = append(unit.Files, file), append(files, file)
	}
	for _, unit := range ordered {
		unit.sort()
	}
	return units, each(ctx, files, func(f *File) error {
		if f.Outside {
			f.Err = &fs.PathError{Op: "read", Path: f.Name, Err: errOutside}
		} else {
			f.Source, f.Err = readers.Read(f.Name)
		}
		return nil
	})
}

// sort keeps the order of the arguments, unless the project supplies more
// files than they name: only the names can then tell where those belong.
func (u *Unit) sort() {
	byName := slices.ContainsFunc(u.Files, func(f *File) bool { return f.Context })
	slices.SortStableFunc(u.Files, func(a, b *File) int {
		if a.Argument != b.Argument && !byName {
			return a.Argument - b.Argument
		}
		return compareNaturally(a.Name, b.Name)
	})
}

// compareNaturally compares runs of digits as numbers, so that V2 runs before V10.
func compareNaturally(a, b string) int {
	for a != "" && b != "" {
		x, y := leadingDigits(a), leadingDigits(b)
		if x == "" || y == "" {
			x, y = a[:1], b[:1]
		}
		m, n := strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
		if leadingDigits(x) == "" || leadingDigits(y) == "" {
			m, n = x, y
		}
		if order := cmp.Or(len(m)-len(n), strings.Compare(m, n)); order != 0 {
			return order
		}
		a, b = a[len(x):], b[len(y):]
	}
	return len(a) - len(b)
}

func leadingDigits(s string) string {
	return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))]
}
