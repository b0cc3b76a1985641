package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/audit/qualify"
	"sqlpath.example/sqlpath.git/internal/replay"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/resolve"
)

// change holds the --to-* flags.
type change struct {
	// path is nil unless given: a blank one is the factory path.
	path            *string
	conf, initFiles []string
	snapshot        string
}

func (c *change) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Func("to-path", "the new spark.sql.defaultPath, a `list` in which DEFAULT_PATH is the factory path", func(list string) error {
		c.path = &list
		return nil
	})
	flags.StringArrayVar(&c.conf, "to-conf", nil, "a new Spark setting, as `key=value`; repeatable")
	flags.StringArrayVar(&c.initFiles, "to-init", nil, "a `file` of DDL: a migration to run after -i, or a new version of it; repeatable")
	flags.StringVar(&c.snapshot, "to-snapshot", "", "the snapshot `file` that takes the place of --snapshot")
	completeWith(cmd, "to-path")
	completeWith(cmd, "to-conf")
}

func (c *change) given() bool {
	return c.path != nil || len(c.conf)+len(c.initFiles) > 0 || c.snapshot != ""
}

// sides holds the starting sessions of each job, before and after a change.
type sides struct {
	before, after []*resolve.Session
	schemaStated  []bool
	deployed      []audit.Definition
	notes         []string
}

func (s *sides) note(text string) {
	if !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// start is a starting session, and what its init files did.
type start struct {
	session *resolve.Session
	defined []audit.Definition
	// setPaths holds the statements that stored a path.
	setPaths     []string
	schemaStated bool
}

func (a *app) newStart(ctx context.Context, s settings) (*start, error) {
	st := &start{schemaStated: s.database != ""}
	s.onInit = st.observe
	var err error
	if st.session, err = a.newSession(ctx, s, resolve.Review); err != nil {
		return nil, err
	}
	configured, _ := st.session.Conf("spark.sql.catalog.spark_catalog.defaultDatabase")
	st.schemaStated = st.schemaStated || configured != "" && configured != "default"
	return st, nil
}

func (st *start) observe(s *report.Statement) {
	for _, d := range s.Result.Defined {
		st.defined = append(st.defined, audit.Definition{Definition: d, Place: audit.Place{File: s.File, Position: s.Locate(0)}})
	}
	if len(s.Result.PathEntries) > 0 && !strings.Contains(s.Text, audit.DefaultPathKey) {
		st.setPaths = append(st.setPaths, s.Text)
	}
	st.schemaStated = st.schemaStated || qualify.StatesSchema(s.Text, s.Result)
}

func (a *app) newSides(ctx context.Context, w *workspace, to change) (*sides, error) {
	s := &sides{}
	for _, job := range w.jobs {
		before, err := a.newStart(ctx, job)
		if err != nil {
			return nil, err
		}
		s.before, s.schemaStated = append(s.before, before.session), append(s.schemaStated, before.schemaStated)
		s.deployed = append(s.deployed, before.defined...)
		if !to.given() {
			continue
		}
		after, err := a.afterSide(ctx, job, before, to, s)
		if err != nil {
			return nil, err
		}
		s.after = append(s.after, after)
	}
	return s, nil
}

// afterSide changes what is deployed first, under the old settings, and only then the settings.
func (a *app) afterSide(ctx context.Context, job settings, before *start, to change, s *sides) (*resolve.Session, error) {
	conf, err := parseSettings("--to-conf", to.conf)
	if err != nil {
		return nil, err
	}
	redeploy := to.snapshot != "" || len(to.initFiles) > 0
	conf = slices.DeleteFunc(conf, func(c setting) bool {
		if describesCatalog(c.key) {
			job.conf, redeploy = append(slices.Clip(job.conf), c.key+"="+c.value), true
		}
		return describesCatalog(c.key)
	})
	if to.path != nil {
		conf = append(conf, setting{audit.PathEnabledKey, "true", "--to-path"}, setting{audit.DefaultPathKey, *to.path, "--to-path, as"})
	}
	deployed := before
	if redeploy {
		job.snapshot = cmp.Or(to.snapshot, job.snapshot)
		job.initFiles = newInitFiles(ctx, job.initFiles, before, to.initFiles, s)
		if deployed, err = a.newStart(ctx, job); err != nil {
			return nil, fmt.Errorf("after the change: %w", err)
		}
	}
	after, err := withSettings(deployed.session.Clone(), conf)
	if err != nil {
		return nil, err
	}
	deployed.storePathAgain(ctx, after)
	if to.path != nil && len(deployed.setPaths) > 0 && !diff.PathDiffers(before.session, after) {
		s.note("an init file's SET PATH overrides the default path, so the new one does not reach the starting session")
	}
	return after, nil
}

func describesCatalog(key string) bool {
	return slices.ContainsFunc([]string{"spark.sql.catalog.", "spark.sql.catalogImplementation", "spark.hadoop.", "spark.sql.hive.", "hive."},
		func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// storePathAgain repeats the init files' SET PATH under the new settings. A stored
// path is a copy, so one made from DEFAULT_PATH would otherwise hide the change.
func (st *start) storePathAgain(ctx context.Context, after *resolve.Session) {
	if len(st.setPaths) == 0 {
		return
	}
	for _, sql := range slices.Concat([]string{"SET PATH = DEFAULT_PATH"}, st.setPaths) {
		_, _ = after.Exec(ctx, sql) // one that fails now leaves the path as it is, as it would on the cluster
	}
}

// newInitFiles tells a new version of the init files, which creates again what they create, from a migration.
func newInitFiles(ctx context.Context, old []string, before *start, added []string, s *sides) []string {
	if len(old) == 0 || len(added) == 0 {
		return slices.Concat(old, added)
	}
	probe := &recreation{existing: map[string]bool{}}
	for _, d := range before.defined {
		probe.existing[strings.ToLower(audit.FullName(d.Definition))] = true
	}
	runner := replay.Runner{Session: before.session.Clone(), Output: probe}
	for _, name := range added {
		_ = runner.Path(ctx, name) // it is run again in earnest, and fails then
	}
	if probe.found == "" {
		s.note("--to-init runs after the init files")
		return slices.Concat(old, added)
	}
	s.note("--to-init takes the place of the init files, since it creates " + probe.found + " again")
	return added
}

// recreation finds the first object that is created although the init files create it.
type recreation struct {
	existing  map[string]bool
	hasSchema bool
	found     string
}

func (r *recreation) Statement(s *report.Statement) {
	for _, b := range s.Result.Bindings {
		if b.Role == resolve.Drop {
			delete(r.existing, strings.ToLower(b.Target))
		}
	}
	start := strings.ToUpper(report.OneLine(s.Text, 30))
	for _, d := range s.Result.Defined {
		name := audit.FullName(d)
		if r.found != "" || audit.Keyword(s.Text) != "CREATE" || !r.existing[strings.ToLower(name)] {
			continue
		}
		// A migration may make sure of its schema, or replace a view or function. What does both is a new version.
		switch {
		case d.Object.Kind == catalog.Namespace && strings.Contains(start, "IF NOT EXISTS"):
			r.hasSchema = true
		case r.hasSchema || d.Object.Kind == catalog.Table || !strings.HasPrefix(start, "CREATE OR REPLACE"):
			r.found = name
		}
	}
}

func (*recreation) Diagnostic(report.Diagnostic) {}
