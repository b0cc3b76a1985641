// Package workspace opens a project: its project file and the trust in that, its
// inputs, its starting sessions and their catalogs, and what its files define for
// each other. The audits are functions of a [Workspace].
package workspace

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/boundary"
	"sqlpath.example/sqlpath.git/internal/source/readers"
	"sqlpath.example/sqlpath.git/internal/workspace/project"
)

// StdinName is the path that means standard input, and its name in the output.
const StdinName = "-"

// UsageError is a mistake in what the user asked for. The command prints it with a pointer to --help.
type UsageError struct{ error }

// Usagef returns a [UsageError].
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Options say what to open.
type Options struct {
	// Paths names files, folders and query logs. None means the project's folder.
	Paths []string
	Stdin io.Reader
	// Settings are the user's own, which beat the project's.
	Settings Settings
	Change   Change
	// ProjectFile is by default the nearest one.
	ProjectFile             string
	NoProject, TrustProject bool
	// InOrder makes the files of each job share one session.
	InOrder bool
	// Beside, if set, names more files, which are read only for the objects that they create.
	Beside func(*project.Project) ([]string, error)
}

// Workspace is a project and its inputs, once they have been read.
type Workspace struct {
	Project *project.Project
	// Paths are those asked for, or with none the project's folder.
	Paths []string
	Units []*Unit

	options Options
	starter *Starter
	// jobs holds the settings of each starting session that some input needs.
	jobs       []Settings
	jobNumbers []int
}

// NumberOfJob returns the place of a job in the project file, from 1, or 0 for the files that are in none.
func (w *Workspace) NumberOfJob(index int) int { return w.jobNumbers[index] }

// Open reads the project file and the inputs. It starts no session yet.
func Open(starter *Starter, o Options) (*Workspace, error) {
	p, err := o.readProject()
	if err != nil {
		return nil, err
	}
	w := &Workspace{Project: p, Paths: o.Paths, options: o, starter: starter}
	if len(w.Paths) == 0 {
		if p.Name == "" {
			return nil, Usagef("name a file, a folder or a query log, or list them in %s", project.FileName)
		}
		w.Paths = []string{p.Folder()}
	}
	if err := w.findInputs(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(w.Units, (*Unit).IsAudited) {
		why := "no SQL files in " + strings.Join(w.Paths, ", ")
		if unmatched, _ := w.UnmatchedPatterns(); len(unmatched) > 0 {
			why += ": " + unmatched[0].Message
		}
		return nil, Usagef("%s", why)
	}
	for _, job := range w.jobs {
		if err := permitFiles(p, job, o.Settings); err != nil {
			return nil, err
		}
	}
	read(w.Units)
	return w, nil
}

func (o Options) readProject() (*project.Project, error) {
	switch {
	case o.NoProject && o.ProjectFile != "":
		return nil, Usagef("--project and --no-project contradict each other")
	case o.NoProject:
		return &project.Project{}, nil
	case o.ProjectFile != "":
		return project.Read(o.ProjectFile, o.TrustProject)
	}
	return project.Find(o.TrustProject)
}

// SettingsFile names the file that is most likely to hold the starting path, if any.
func (w *Workspace) SettingsFile() string { return cmp.Or(w.jobs[0].PropertiesFile, w.Project.Name) }

// finder gathers a workspace's inputs into units.
type finder struct {
	*Workspace
	jobIndex map[*project.Job]int
	// ordered holds the one unit of each job whose files run in order.
	ordered map[int]*Unit
	// taken holds the files that are inputs already, and initFiles those that a walk leaves out.
	taken, initFiles map[string]bool
	// named holds the paths that were asked for, and the files of settings.
	named map[string]bool
}

func (w *Workspace) findInputs() error {
	f := finder{
		Workspace: w, jobIndex: map[*project.Job]int{}, ordered: map[int]*Unit{},
		taken: map[string]bool{}, initFiles: map[string]bool{}, named: map[string]bool{},
	}
	initFiles := slices.Concat(w.options.Settings.InitFiles, w.Project.Init)
	for _, job := range w.Project.Jobs {
		initFiles = append(initFiles, job.Init...)
	}
	for _, name := range initFiles {
		f.initFiles[boundary.Canonical(name)] = true
	}
	settings := []string{w.Project.Name, w.Project.PropertiesFile, w.options.Settings.PropertiesFile}
	for _, name := range slices.Concat(w.Paths, settings) {
		f.named[boundary.Canonical(name)] = true
	}
	// The change is not among what it is tried on, even if it is named.
	for _, name := range w.options.Change.InitFiles {
		f.taken[boundary.Canonical(name)] = true
	}
	for i, name := range w.Paths {
		if err := f.addPath(File{Name: name, argument: i}); err != nil {
			return err
		}
	}
	if err := f.addBeside(); err != nil || len(w.Project.Include) == 0 {
		return err
	}
	// A part of a project is audited against all of it.
	return f.addPath(File{Name: w.Project.Folder(), Context: true})
}

func (f *finder) addBeside() error {
	if f.options.Beside == nil {
		return nil
	}
	names, err := f.options.Beside(f.Project)
	for _, name := range names {
		canonical := boundary.Canonical(name)
		if !readers.IsLog(name) && !f.initFiles[canonical] && f.Project.Includes(name) && !f.Project.Excludes(name) {
			f.add(File{Name: name, Context: true}, canonical)
		}
	}
	return err
}

func (f *finder) addPath(file File) error {
	if file.Name != StdinName {
		info, err := os.Stat(file.Name)
		if err != nil {
			return err
		}
		if info.IsDir() {
			return f.addFolder(file)
		}
	}
	f.add(file, boundary.Canonical(file.Name))
	return nil
}

func (f *finder) addFolder(folder File) error {
	all, err := walk(folder.Name, f.Project.Excludes)
	all = slices.DeleteFunc(all, func(found walked) bool { return !f.takes(found, folder) })
	for _, found := range passOver(all) {
		file := File{Name: found.name, Context: folder.Context, Source: found.source, argument: folder.argument}
		if found.outside && found.isRead() {
			file.Err = &fs.PathError{Op: "read", Path: file.Name, Err: errOutside}
		}
		f.add(file, found.canonical)
	}
	return err
}

// takes reports whether the walk of a folder has any business with a file.
func (f *finder) takes(found walked, folder File) bool {
	// What is passed over defines nothing for the others, and is read after all if it is named.
	if !found.isRead() && (folder.Context || f.named[found.canonical]) {
		return false
	}
	mayHoldIncluded := found.isFolder && f.Project.MayIncludeBelow(found.name)
	return (mayHoldIncluded || f.Project.Includes(found.name)) && !f.initFiles[found.canonical]
}

func (f *finder) add(file File, canonical string) {
	if f.taken[canonical] {
		return
	}
	f.taken[canonical] = true
	job := f.Project.JobOf(file.Name)
	if _, used := f.jobIndex[job]; !used {
		f.jobIndex[job] = len(f.jobs)
		f.jobs = append(f.jobs, f.options.Settings.over(f.Project, job))
		f.jobNumbers = append(f.jobNumbers, f.Project.NumberOf(job))
	}
	unit := &Unit{Job: f.jobIndex[job], index: len(f.Units)}
	unit.inOrder = f.options.InOrder || f.Project.InOrder || job != nil && job.InOrder
	switch {
	case readers.IsLog(file.Name) && file.Err == nil && file.Source == nil:
		unit.Log = file.Name
	case !unit.inOrder:
		unit.Files = []*File{&file}
	case f.ordered[unit.Job] == nil:
		unit.Files, f.ordered[unit.Job] = []*File{&file}, unit
	default:
		shared := f.ordered[unit.Job]
		shared.Files = append(shared.Files, &file)
		return
	}
	f.Units = append(f.Units, unit)
}
