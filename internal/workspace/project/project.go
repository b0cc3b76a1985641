// Package project reads sqlpath.toml, the settings that a repository commits for its audits.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/bmatcuk/doublestar/v4"

	"sqlpath.example/sqlpath.git/internal/secret"
)

// FileName is the name that [Find] looks for.
const FileName = "sqlpath.toml"

// Project is a project file. The names of files in it are ready to open.
type Project struct {
	// Name is the file's own, and is empty for the project that has no file.
	Name string `toml:"-"`
	// Trust says what the file may ask for.
	Trust Trust `toml:"-"`
	Start
	Dialect        string `toml:"dialect"`
	PropertiesFile string `toml:"properties-file"`
	Snapshot       string `toml:"snapshot"`
	Registry       string `toml:"registry"`

	Include  Globs    `toml:"include"`
	Exclude  Globs    `toml:"exclude"`
	Ignore   []string `toml:"ignore"`
	Strict   bool     `toml:"strict"`
	Baseline string   `toml:"baseline"`
	Golden   string   `toml:"golden"`
	Jobs     []Job    `toml:"job"`

	root string
}

// Start says where files start.
type Start struct {
	Catalog   string   `toml:"catalog"`
	Schema    string   `toml:"schema"`
	Init      []string `toml:"init"`
	Variables Settings `toml:"variables"`
	Conf      Settings `toml:"conf"`
	InOrder   bool     `toml:"in-order"`
}

// Job is a set of files that start somewhere of their own.
type Job struct {
	Files Globs `toml:"files"`
	Start
}

// Settings holds key=value, sorted by key.
type Settings []string

// UnmarshalTOML takes dotted keys with or without quotes, and any plain value.
func (s *Settings) UnmarshalTOML(table any) error {
	if _, ok := table.(map[string]any); !ok {
		return errors.New("expected a table of key = value")
	}
	return s.add("", table)
}

func (s *Settings) add(key string, value any) error {
	switch value := value.(type) {
	case string, bool, int64, float64:
		*s = append(*s, fmt.Sprintf("%s=%v", key[1:], value))
	case map[string]any:
		for _, part := range slices.Sorted(maps.Keys(value)) {
			if err := s.add(key+"."+part, value[part]); err != nil {
				return err
			}
		}
	default:
		return fmt.Errorf("the value of %s must be a string", key[1:])
	}
	return nil
}

// Find returns the project of the working directory: the nearest file at or
// above it, within its git repository. Without one, the project is empty.
func Find(trusted bool) (*Project, error) {
	for folder := "."; ; folder = filepath.Join(folder, "..") {
		name := filepath.Join(folder, FileName)
		if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) {
			// The user did not name it, so it may not be a link to a file elsewhere.
			if err := trustOf(name, trusted).PermitFile("project file", name); err != nil {
				return nil, err
			}
			return Read(name, trusted)
		}
		absolute, err := filepath.Abs(folder)
		if _, noGit := os.Stat(filepath.Join(folder, ".git")); err != nil || noGit == nil || absolute == filepath.Dir(absolute) {
			return &Project{}, err
		}
	}
}

// Read reads a project file, and refuses a key that it does not know.
func Read(name string, trusted bool) (*Project, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	p := &Project{Name: name, Trust: trustOf(name, trusted)}
	meta, err := toml.Decode(string(data), p)
	if fault, ok := errors.AsType[toml.ParseError](err); ok && secret.IsKey(fault.LastKey) {
		// The decoder's message would quote the value.
		return nil, fmt.Errorf("%s: line %d: not valid TOML, at or after the key %q", name, fault.Position.Line, fault.LastKey)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("%s: unknown key %q", name, unknown[0].String())
	}
	if err := p.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p.placeFiles()
	p.root, err = filepath.Abs(p.Folder())
	return p, err
}

// Folder returns the folder that the project's names and globs are relative to.
func (p *Project) Folder() string { return filepath.Dir(p.Name) }

// RegistryIsServer reports whether the registry is a URL, and not a folder.
func (p *Project) RegistryIsServer() bool { return strings.Contains(p.Registry, "://") }

func (p *Project) validate() error {
	globs := slices.Concat(p.Include, p.Exclude)
	for i, job := range p.Jobs {
		if len(job.Files) == 0 {
			return fmt.Errorf("job %d has no files", i+1)
		}
		globs = append(globs, job.Files...)
	}
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid pattern", glob)
		}
	}
	return nil
}

func (p *Project) placeFiles() {
	names := []*string{&p.PropertiesFile, &p.Snapshot, &p.Baseline, &p.Golden}
	if !p.RegistryIsServer() {
		names = append(names, &p.Registry)
	}
	for _, job := range append(slices.Clone(p.Jobs), Job{Start: p.Start}) {
		for i := range job.Init {
			names = append(names, &job.Init[i])
		}
	}
	for _, name := range names {
		if *name != "" && !filepath.IsAbs(*name) {
			*name = filepath.Join(p.Folder(), *name)
		}
	}
}

// Globs are patterns relative to the project's folder. One that matches a
// folder matches all that is in it.
type Globs []string

func (g Globs) match(relative string) bool {
	return relative != "" && slices.ContainsFunc(g, func(glob string) bool {
		glob = path.Clean(glob)
		return glob == "." || doublestar.MatchUnvalidated(glob, relative) || doublestar.MatchUnvalidated(glob+"/**", relative)
	})
}

// relative returns a name as globs spell it, or "" if it lies outside the project.
func (p *Project) relative(name string) string {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return ""
	}
	relative, err := filepath.Rel(p.root, absolute)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// Excludes reports whether the project leaves out a file, or a whole folder.
func (p *Project) Excludes(name string) bool {
	return len(p.Exclude) > 0 && p.Exclude.match(p.relative(name))
}

// Includes reports whether a walk takes a file that is not excluded.
func (p *Project) Includes(name string) bool {
	if len(p.Include) == 0 {
		return true
	}
	relative := p.relative(name)
	return relative == "" || p.Include.match(relative)
}

// MayIncludeBelow reports whether a walk could take a file that is under a folder.
func (p *Project) MayIncludeBelow(folder string) bool {
	relative := p.relative(folder) + "/"
	return slices.ContainsFunc(p.Include, func(glob string) bool {
		base, _ := doublestar.SplitPattern(path.Clean(glob) + "/*")
		return base == "." || strings.HasPrefix(relative, base+"/") || strings.HasPrefix(base+"/", relative)
	})
}

// JobOf returns the first job whose globs match a file, or nil.
func (p *Project) JobOf(name string) *Job {
	if len(p.Jobs) == 0 {
		return nil
	}
	relative := p.relative(name)
	for i := range p.Jobs {
		if p.Jobs[i].Files.match(relative) {
			return &p.Jobs[i]
		}
	}
	return nil
}

// NumberOf returns the place of a job among the project's, from 1, or 0 for nil.
func (p *Project) NumberOf(job *Job) int {
	for i := range p.Jobs {
		if job == &p.Jobs[i] {
			return i + 1
		}
	}
	return 0
}
