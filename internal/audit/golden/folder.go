package golden

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/atomicfile"
	"sqlpath.example/sqlpath.git/internal/boundary"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/workspace/project"
)

const (
	// DefaultFolder is beside the project file or, with none, in the working directory.
	DefaultFolder = "sqlpath-golden"
	extension     = ".golden"
	// parent stands for .. in the name of a golden file.
	parent = "_parent_"
)

// Folder holds the golden files, each under the name that its file has from the project's folder.
type Folder struct {
	Name string
	root string
	// sources has the file that each golden file is of, as the folder was found.
	sources map[string]string
}

// OpenFolder lists the golden files of a project. A name that the user gives beats the project's own.
func OpenFolder(p *project.Project, given string) (*Folder, error) {
	f := &Folder{Name: cmp.Or(given, p.Golden, filepath.Join(p.Folder(), DefaultFolder)), root: p.Folder(), sources: map[string]string{}}
	if filepath.Base(given) == DefaultFolder && p.Name == "" { // It is the folder of another working directory.
		f.root = filepath.Dir(filepath.Clean(given))
	}
	switch {
	case given != "" || boundary.Around(f.root).Holds(f.Name):
	case p.Name == "":
		return nil, fmt.Errorf("%s is a link that leads out of the repository; name it with --golden", f.Name)
	default:
		if err := p.Trust.Permit("keep its golden files in " + f.Name + ", outside its repository"); err != nil {
			return nil, err
		}
	}
	// The separator makes WalkDir follow a folder that is a link.
	err := filepath.WalkDir(f.Name+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case !entry.IsDir() && !entry.Type().IsRegular():
			return fmt.Errorf("%s is a link or a special file, which the golden folder may not hold", name)
		case !entry.IsDir() && strings.HasSuffix(name, extension):
			f.sources[name] = f.sourceOf(name)
		}
		return nil
	})
	return f, err
}

// Sources returns the files of the repository that have golden files.
func (f *Folder) Sources() (names []string) {
	repository := boundary.Around(f.root)
	for _, name := range f.sources {
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && repository.Holds(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// goldenOf returns the name of a file's golden file.
func (f *Folder) goldenOf(file string) (string, error) {
	relative, err := filepath.Rel(boundary.Canonical(f.root), boundary.Canonical(file))
	return filepath.Join(f.Name, replacePart(relative, "..", parent)+extension), err
}

func (f *Folder) sourceOf(golden string) string {
	relative, _ := filepath.Rel(f.Name, golden) // It is under the folder.
	return filepath.Join(f.root, replacePart(strings.TrimSuffix(relative, extension), parent, ".."))
}

func replacePart(name, from, to string) string {
	parts := strings.Split(name, string(filepath.Separator))
	for i := 0; i < len(parts)-1 && parts[i] == from; i++ {
		parts[i] = to
	}
	return filepath.Join(parts...)
}

// under returns the golden files whose files are, or were, at or under some paths.
func (f *Folder) under(paths []string) (goldens []string) {
	var canonical []string
	for _, name := range paths {
		canonical = append(canonical, boundary.Canonical(name))
	}
	for golden, name := range f.sources {
		name = boundary.Canonical(name)
		holds := func(folder string) bool {
			below, err := filepath.Rel(folder, name)
			return err == nil && filepath.IsLocal(below)
		}
		if slices.ContainsFunc(canonical, holds) {
			goldens = append(goldens, golden)
		}
	}
	slices.Sort(goldens)
	return goldens
}

// read returns the blocks of a golden file. Its error is [fs.ErrNotExist] if there is none.
func read(golden string) ([]*block, error) {
	data, err := os.ReadFile(golden)
	if err != nil {
		return nil, err
	}
	file, err := source.Decode(golden, data)
	if err != nil {
		return nil, err
	}
	return parse(golden, file.Text.Content)
}

func write(golden, text string) error {
	if err := os.MkdirAll(filepath.Dir(golden), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(golden, []byte(text), 0o644)
}

// remove also takes away the folders that it leaves empty.
func (f *Folder) remove(golden string) error {
	err := os.Remove(golden)
	for folder := filepath.Dir(golden); err == nil && len(folder) > len(filepath.Clean(f.Name)) && os.Remove(folder) == nil; {
		folder = filepath.Dir(folder)
	}
	return err
}
