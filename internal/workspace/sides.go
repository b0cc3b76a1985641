package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// Change is what is about to happen to the settings, or to what is deployed.
type Change struct {
	// Path is the new default path. It is nil unless given: a blank one is the factory path.
	Path *string
	// Conf holds key=value.
	Conf []string
	// InitFiles are a migration, or a new version of the init files.
	InitFiles []string
	Snapshot  string
}

// Given reports whether anything changes.
func (c *Change) Given() bool {
	return c.Path != nil || len(c.Conf)+len(c.InitFiles) > 0 || c.Snapshot != ""
}

// Sides holds the starting session of each job, before and after the workspace's change.
type Sides struct {
	// After is nil if nothing changes.
	Before, After []*resolve.Session
	// Worlds holds what the files define under the old settings, laid over Before and then over any After.
	Worlds []*World
	// SchemaStated says for each job whether its current schema was given, or only assumed.
	SchemaStated []bool
	// Deployed lists the stored objects that the init files define.
	Deployed []Definition
	// Notes are remarks on how the sides were made.
	Notes []string
	// Doubts are what was not understood of the change. Each keeps a verdict from being safe.
	Doubts []diag.Diagnostic
}

func (s *Sides) note(text string) {
	if !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

// Start makes the starting sessions, and finds what the files define for each other.
func (w *Workspace) Start(ctx context.Context) (*Sides, error) {
	sides := &Sides{}
	for _, job := range w.jobs {
		before, err := w.starter.Start(ctx, job, resolve.Review)
		if err != nil {
			return nil, err
		}
		sides.Before = append(sides.Before, before.Session)
		sides.SchemaStated = append(sides.SchemaStated, before.schemaStated)
		sides.Deployed = append(sides.Deployed, before.defined...)
		if !w.options.Change.Given() {
			continue
		}
		after, err := w.afterSide(ctx, job, before, sides)
		if err != nil {
			return nil, err
		}
		sides.After = append(sides.After, after)
	}
	world, err := w.Settle(ctx, sides.Before)
	sides.Worlds = []*World{world}
	if sides.After != nil {
		sides.Worlds = append(sides.Worlds, world.on(sides.After))
	}
	return sides, err
}

// afterSide changes what is deployed first, under the old settings, and only then the settings.
func (w *Workspace) afterSide(ctx context.Context, job Settings, before *Start, sides *Sides) (*resolve.Session, error) {
	to := w.options.Change
	given, err := parseSettings("--to-conf", to.Conf)
	if err != nil {
		return nil, err
	}
	redeploy := to.Snapshot != "" || len(to.InitFiles) > 0
	var conf []setting
	for _, c := range given {
		if movesCatalog(c.key, before.Session.Catalogs()) {
			job.Conf, redeploy = append(slices.Clip(job.Conf), c.key+"="+c.value), true
		} else {
			conf = append(conf, c)
		}
	}
	if to.Path != nil {
		conf = append(conf, setting{PathEnabledKey, "true", "--to-path"}, setting{DefaultPathKey, *to.Path, "--to-path, as"})
	}
	deployed := before
	if redeploy {
		job.Snapshot = cmp.Or(to.Snapshot, job.Snapshot)
		job.InitFiles = newInitFiles(ctx, job.InitFiles, before, to.InitFiles, sides)
		deployed, err = w.starter.Start(ctx, job, resolve.Review)
		if err != nil {
			return nil, fmt.Errorf("after the change: %w", err)
		}
	}
	after, err := withSettings(deployed.Session.Clone(), conf)
	if err != nil {
		return nil, err
	}
	job.Conf = slices.Concat(job.Conf, to.Conf)
	after, err = w.connectNewCatalogs(ctx, job, deployed.Session, after)
	if err != nil {
		return nil, err
	}
	deployed.storePathAgain(ctx, after)
	if to.Path != nil && len(deployed.setPaths) > 0 && !PathDiffers(before.Session, after) {
		sides.note("an init file's SET PATH overrides the default path, so the new one does not reach the starting session")
	}
	return after, nil
}

// PathDiffers reports whether two sessions have different live paths.
func PathDiffers(a, b *resolve.Session) bool {
	return !slices.EqualFunc(a.Path(), b.Path(), path.Name.EqualFold)
}

// movesCatalog reports whether a setting is one of a catalog that the init files run against.
func movesCatalog(key string, catalogs []string) bool {
	if name, _, ok := catalogconf.Split(key); ok {
		return slices.Contains(catalogs, name)
	}
	return slices.ContainsFunc([]string{"spark.sql.catalogImplementation", "spark.hadoop.", "spark.sql.hive.", "hive."},
		func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// connectNewCatalogs opens the catalogs that only the after side declares. They
// come after the init files, which would otherwise create in them what they hide.
func (w *Workspace) connectNewCatalogs(ctx context.Context, job Settings, deployed, after *resolve.Session) (*resolve.Session, error) {
	added := slices.DeleteFunc(after.Catalogs(), func(name string) bool {
		class, _ := after.Conf(catalogconf.Prefix + name)
		return class == catalogconf.MemoryType || slices.Contains(deployed.Catalogs(), name)
	})
	if len(added) == 0 {
		return after, nil
	}
	connected, err := w.starter.configure(ctx, job, resolve.Setup)
	for i := 0; err == nil && i < len(added); i++ {
		after, err = after.With(resolve.WithCatalog(added[i], connected.Session.Catalog(added[i])))
	}
	return after, err
}

// storePathAgain repeats the init files' SET PATH under the new settings. A stored
// path is a copy, so one made from DEFAULT_PATH would otherwise hide the change.
func (s *Start) storePathAgain(ctx context.Context, after *resolve.Session) {
	if len(s.setPaths) == 0 {
		return
	}
	for _, sql := range slices.Concat([]string{"SET PATH = DEFAULT_PATH"}, s.setPaths) {
		_, _ = after.Exec(ctx, sql) // one that fails now leaves the path as it is, as it would on the cluster
	}
}
