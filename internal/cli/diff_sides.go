package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/audit/qualify"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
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
		moves := movesCatalog(c.key, before.session.Catalogs())
		if moves {
			job.conf, redeploy = append(slices.Clip(job.conf), c.key+"="+c.value), true
		}
		return moves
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
	job.conf = slices.Concat(job.conf, to.conf)
	if after, err = a.connectNewCatalogs(ctx, job, deployed.session, after); err != nil {
		return nil, err
	}
	deployed.storePathAgain(ctx, after)
	if to.path != nil && len(deployed.setPaths) > 0 && !diff.PathDiffers(before.session, after) {
		s.note("an init file's SET PATH overrides the default path, so the new one does not reach the starting session")
	}
	return after, nil
}

// movesCatalog reports whether a setting is one of a catalog that the init files run against.
func movesCatalog(key string, catalogs []string) bool {
	if rest, ok := strings.CutPrefix(key, catalogconf.Prefix); ok {
		name, _, _ := strings.Cut(rest, ".")
		return slices.Contains(catalogs, name)
	}
	return slices.ContainsFunc([]string{"spark.sql.catalogImplementation", "spark.hadoop.", "spark.sql.hive.", "hive."},
		func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// connectNewCatalogs opens the catalogs that only the after side declares. They
// come after the init files, which would otherwise create in them what they hide.
func (a *app) connectNewCatalogs(ctx context.Context, job settings, deployed, after *resolve.Session) (*resolve.Session, error) {
	added := slices.DeleteFunc(after.Catalogs(), func(name string) bool {
		class, _ := after.Conf(catalogconf.Prefix + name)
		return class == "memory" || slices.Contains(deployed.Catalogs(), name)
	})
	if len(added) == 0 {
		return after, nil
	}
	connected, err := a.configuredSession(ctx, job, resolve.Setup)
	for i := 0; err == nil && i < len(added); i++ {
		after, err = after.With(resolve.WithCatalog(added[i], connected.Catalog(added[i])))
	}
	return after, err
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
