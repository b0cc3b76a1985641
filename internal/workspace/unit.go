package workspace

import (
	"fmt"
	"regexp"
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

	index   int
	inOrder bool
}

// IsAudited is false of a unit that is read only for the objects that it creates.
func (u *Unit) IsAudited() bool {
	return u.Log != "" || slices.ContainsFunc(u.Files, func(f *File) bool { return !f.Context })
}

// read reads the files of all units, on all cores.
func read(units []*Unit) {
	var files []*File
	for _, unit := range units {
		if len(unit.Files) > 1 {
			unit.sort()
		}
		files = append(files, unit.Files...)
	}
	iter.ForEachIdx(files, func(i int, _ **File) {
		if file := files[i]; file.Err == nil && file.Source == nil {
			file.Source, file.Err = readers.Read(file.Name)
		}
	})
}

// passOver looks into the files that a walk does not read, on all cores. It
// keeps only those that may hold Spark SQL, with their notices.
func passOver(found []walked) []walked {
	iter.ForEach(found, func(file *walked) {
		if file.isRead() {
			return
		}
		err := errOutside
		if !file.outside {
			file.source, err = readers.PassOver(file.name)
		}
		if err != nil && readers.MayHoldSQL(file.name) {
			file.source = readers.Unopened(file.name, err)
		}
	})
	return slices.DeleteFunc(found, func(file walked) bool { return !file.isRead() && file.source == nil })
}

// sort keeps the order of the arguments, unless the project supplies more
// files than they name: only the names can then tell where those belong.
func (u *Unit) sort() {
	byName := slices.ContainsFunc(u.Files, func(f *File) bool { return f.Context })
	keys := map[*File]string{}
	for _, file := range u.Files {
		keys[file] = naturalKey(file.Name)
	}
	slices.SortStableFunc(u.Files, func(a, b *File) int {
		if a.argument != b.argument && !byName {
			return a.argument - b.argument
		}
		return strings.Compare(keys[a], keys[b])
	})
}

var digits = regexp.MustCompile(`[0-9]+`)

// naturalKey pads each number in a name to one width, so that V2 sorts before V10.
func naturalKey(name string) string {
	return digits.ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%040s", number) })
}
