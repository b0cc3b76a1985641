package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/readers"
)

// File is an input that is not a log.
type File struct {
	Name string
	// Context says that it is read only for the objects that it creates.
	Context bool
	// Source is nil if Err says why it could not be read.
	Source *source.File
	Err    error

	// argument is the index of the path that led to it.
	argument int
}

// Unit is what runs from one starting session: files in order, or else a query log.
type Unit struct {
	// Job is the index of that session.
	Job   int
	Files []*File
	Log   string

	index int
}

func (u *Unit) reviewed() bool {
	return slices.ContainsFunc(u.Files, func(f *File) bool { return !f.Context })
}

// read reads the files of all units, on all cores.
func read(units []*Unit) {
	var files []*File
	for _, unit := range units {
		unit.sort()
		files = append(files, unit.Files...)
	}
	iter.ForEachIdx(files, func(i int, _ **File) {
		if file := files[i]; file.Err == nil {
			file.Source, file.Err = readers.Read(file.Name)
		}
	})
}

// sort keeps the order of the arguments, unless the project supplies more
// files than they name: only the names can then tell where those belong.
func (u *Unit) sort() {
	byName := slices.ContainsFunc(u.Files, func(f *File) bool { return f.Context })
	slices.SortStableFunc(u.Files, func(a, b *File) int {
		if a.argument != b.argument && !byName {
			return a.argument - b.argument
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
