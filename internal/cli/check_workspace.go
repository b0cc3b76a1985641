package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/boundary"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/workspace/project"
	"sqlpath.example/sqlpath.git/resolve"
)

// auditFlags are those that check, diff and qualify share.
type auditFlags struct {
	project                          string
	noProject, trustProject, inOrder bool
}

func (f *auditFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.project, "project", "", "the project `file`; by default the nearest "+project.FileName)
	flags.BoolVar(&f.noProject, "no-project", false, "read no project file")
	flags.BoolVar(&f.trustProject, "trust-project", false,
		"let the project file contact servers, and read the environment and files outside its repository")
	flags.BoolVar(&f.inOrder, "in-order", false, "run the files in order as one session, as migrations run")
}

func (f *auditFlags) readProject() (*project.Project, error) {
	switch {
	case f.noProject && f.project != "":
		return nil, usagef("--project and --no-project contradict each other")
	case f.noProject:
		return &project.Project{}, nil
	case f.project != "":
		return project.Read(f.project, f.trustProject)
	}
	return project.Find(f.trustProject)
}

// workspace is what an audit works on.
type workspace struct {
	project *project.Project
	// paths are the arguments, or with none the project's folder.
	paths []string
	units []*audit.Unit
	// jobs holds the settings of each starting session that some input needs.
	jobs []settings

	flags    settings
	inOrder  bool
	inputs   []audit.Input
	jobIndex map[*project.Job]int
	// taken holds the files that are inputs already, and setup those that describe the world.
	taken, setup map[string]bool
}

// openWorkspace reads the project file and the inputs. A folder's walk leaves out init files, and otherInit.
func (a *app) openWorkspace(ctx context.Context, flags auditFlags, args, otherInit []string) (*workspace, error) {
	p, err := flags.readProject()
	if err != nil {
		return nil, err
	}
	w := &workspace{project: p, flags: a.settings, inOrder: flags.inOrder || p.InOrder,
		jobIndex: map[*project.Job]int{}, taken: map[string]bool{}, setup: map[string]bool{}}
	setup := slices.Concat(a.settings.initFiles, otherInit, p.Init)
	for _, job := range p.Jobs {
		setup = append(setup, job.Init...)
	}
	for _, name := range setup {
		w.setup[boundary.Canonical(name)] = true
	}
	if err := w.find(args); err != nil {
		return nil, err
	}
	for _, job := range w.jobs {
		if err := permitFiles(p, job, a.settings); err != nil {
			return nil, err
		}
	}
	w.units, err = audit.Load(ctx, w.inputs)
	return w, err
}

func (w *workspace) find(args []string) error {
	if len(args) == 0 && w.project.Name == "" {
		return usagef("name a file, a folder or a query log, or list them in %s", project.FileName)
	}
	if len(args) == 0 {
		args = []string{w.project.Folder()}
	}
	w.paths = args
	for i, arg := range args {
		if err := w.addArgument(audit.Input{Name: arg, Argument: i}); err != nil {
			return err
		}
	}
	if len(w.inputs) == 0 {
		return usagef("no SQL files in %s", strings.Join(args, ", "))
	}
	if len(w.project.Include) == 0 {
		return nil
	}
	// A part of a project is audited against all of it.
	return w.addArgument(audit.Input{Name: w.project.Folder(), Context: true})
}

func (w *workspace) addArgument(input audit.Input) error {
	if input.Name != stdinName {
		info, err := os.Stat(input.Name)
		if err != nil {
			return err
		}
		if info.IsDir() {
			return w.addFolder(input)
		}
	}
	w.add(input, boundary.Canonical(input.Name))
	return nil
}

func (w *workspace) addFolder(input audit.Input) error {
	files, err := audit.Walk(input.Name, w.project.Excludes)
	for _, file := range files {
		included := w.project.Includes(file.Name) || file.IsFolder && w.project.MayIncludeBelow(file.Name)
		if included && !w.setup[file.Canonical] {
			input.Name, input.Outside = file.Name, file.Outside
			w.add(input, file.Canonical)
		}
	}
	return err
}

func (w *workspace) add(input audit.Input, canonical string) {
	if w.taken[canonical] {
		return
	}
	w.taken[canonical] = true
	job := w.project.JobOf(input.Name)
	if _, used := w.jobIndex[job]; !used {
		w.jobIndex[job] = len(w.jobs)
		w.jobs = append(w.jobs, w.settingsOf(job))
	}
	input.Job, input.InOrder = w.jobIndex[job], w.inOrder || job != nil && job.InOrder
	w.inputs = append(w.inputs, input)
}

// settingsOf lays a job over the project, and the flags over both.
func (w *workspace) settingsOf(job *project.Job) settings {
	s, p := w.flags, w.project
	job = cmp.Or(job, &project.Job{})
	if len(s.initFiles) == 0 {
		s.initFiles = p.Init
	}
	s.initFiles = slices.Concat(s.initFiles, job.Init)
	s.project = projectShare{
		file: p.Name, variables: slices.Concat(p.Variables, job.Variables), conf: slices.Concat(p.Conf, job.Conf), trust: p.Trust,
	}
	if s.snapshot == "" {
		s.project.snapshot = p.Snapshot
	}
	if s.database == "" {
		s.catalog, s.database = cmp.Or(job.Catalog, p.Catalog), job.Schema
		if job.Schema == "" && s.catalog == p.Catalog {
			s.database = p.Schema
		}
	}
	s.propertiesFile, s.dialect = cmp.Or(s.propertiesFile, p.PropertiesFile), cmp.Or(s.dialect, p.Dialect)
	s.snapshot, s.registry = cmp.Or(s.snapshot, p.Snapshot), cmp.Or(s.registry, p.Registry)
	return s
}

func (a *app) startingSessions(ctx context.Context, w *workspace) ([]*resolve.Session, error) {
	sessions := make([]*resolve.Session, len(w.jobs))
	for i, job := range w.jobs {
		var err error
		if sessions[i], err = a.newSession(ctx, job, resolve.Review); err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

func (a *app) auditStreams() audit.Streams {
	progress := report.NewProgress(a.stderr, "statements", -1)
	return audit.Streams{In: a.stdin, Out: progress.Around(a.stdout), Err: a.stderr, Color: report.UseColor(a.stdout), Progress: progress}
}

// auditStatus turns how an audit went into the command's error.
func auditStatus(coverage *audit.Coverage, clean bool) error {
	if err := coverage.Failure(); err != nil || clean {
		return err
	}
	return errFindings
}
