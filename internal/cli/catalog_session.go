package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/catalog/snapshot"
	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

const (
	catalogPrefix  = "spark.sql.catalog."
	sessionCatalog = "spark_catalog"
	// memoryType is the type of a catalog that holds only what DDL put in it.
	memoryType   = "memory"
	hiveSiteName = "hive-site.xml"
)

// catalogState is what the sessions of one command share.
type catalogState struct {
	// opened lets the two sides of a diff share connections and caches when their catalogs are the same.
	opened map[string]*connect.Catalogs
	latest *connect.Catalogs
	warned map[string]bool
}

// catalogOptions returns the options that give a session its catalogs. They are
// applied after conf, and before the init files.
func (a *app) catalogOptions(ctx context.Context, s settings, conf []setting, mode resolve.Mode) ([]resolve.Option, error) {
	s.cache.ReloadOnce = mode != resolve.Replay
	catalogs, err := a.openCatalogs(ctx, s, conf)
	if err != nil {
		return nil, err
	}
	if err := a.checkSessionRegistry(ctx, s, mode); err != nil {
		return nil, err
	}
	var options []resolve.Option
	generated := catalogs.Generated()
	for _, key := range slices.Sorted(maps.Keys(generated)) {
		options = append(options, resolve.WithConf(key, generated[key]))
	}
	for _, entry := range catalogs.Entries() {
		options = append(options, catalogOption(entry, mode))
	}
	if mode == resolve.Replay || s.initOpensCatalogs {
		options = append(options, resolve.WithCatalogManager(manager{catalogs}))
	}
	return options, nil
}

func catalogOption(entry connect.Entry, mode resolve.Mode) resolve.Option {
	switch {
	case errors.Is(entry.Problem, catalog.ErrUnknown) && entry.Origin != connect.FromRegistry && entry.Name != sessionCatalog:
		// The session then blames the catalog, and not each schema, for what is unchecked.
		return resolve.WithConf(catalogPrefix+entry.Name, entry.Type)
	case entry.Origin == connect.FromSnapshot && entry.Type == memoryType && mode != resolve.Replay:
		return resolve.WithCatalog(entry.Name, partlyKnown{entry.Catalog})
	}
	return resolve.WithCatalog(entry.Name, entry.Catalog)
}

// manager makes a change that the registry refuses a fault of the statement.
type manager struct{ *connect.Catalogs }

func (m manager) Save(ctx context.Context, before, after *catalog.Definition) error {
	err := m.Catalogs.Save(ctx, before, after)
	if refusal, ok := errors.AsType[*registry.Refusal](err); ok {
		return &resolve.Error{Message: "the registry refuses it: " + refusal.Message}
	}
	return err
}

// catalogConf picks the settings that can bear on a catalog.
func catalogConf(conf []setting) map[string]string {
	values := map[string]string{}
	for _, c := range conf {
		if strings.Contains(c.key, "catalog") || strings.Contains(c.key, "metastore") || strings.Contains(c.key, "gravitino") ||
			c.key == "spark.plugins" || c.key == "spark.sql.extensions" {
			values[c.key] = c.value
		}
	}
	return values
}

func (a *app) openCatalogs(ctx context.Context, s settings, conf []setting) (_ *connect.Catalogs, err error) {
	values := catalogConf(conf)
	state := &a.catalogs
	if state.opened == nil {
		state.opened, state.warned = map[string]*connect.Catalogs{}, map[string]bool{}
	}
	key := fmt.Sprintf("%q %q %v", values, []string{s.snapshot, s.registry, s.dialect, s.propertiesFile}, s.cache)
	if state.latest = state.opened[key]; state.latest != nil {
		return state.latest, nil
	}
	options, err := a.connectOptions(s)
	if err != nil {
		return nil, err
	}
	if err := a.permitCatalogs(ctx, s, options, values); err != nil {
		return nil, err
	}
	if state.latest, err = connect.Open(ctx, append(options, connect.WithConf(values))...); err != nil {
		return nil, err
	}
	state.opened[key] = state.latest
	a.onExit(state.latest.Close)
	return state.latest, nil
}

func (a *app) connectOptions(s settings) ([]connect.Option, error) {
	options := []connect.Option{connect.WithWarnings(a.warnOnce), connect.WithCache(s.cache), connect.WithHiveSite(findHiveSite(s.propertiesFile))}
	if d := s.chosenDialect(); d != nil && d.WorkspaceCatalogs {
		options = append(options, connect.WithDatabricks(os.Getenv("DATABRICKS_HOST"), os.Getenv("DATABRICKS_TOKEN")))
	}
	if s.discovery.isSet() {
		if err := s.discovery.check(); err != nil {
			return nil, err
		}
		options = append(options, connect.WithPolicy(s.discovery))
	}
	if s.snapshot != "" {
		file, err := snapshot.Read(s.snapshot)
		if err != nil {
			return nil, err
		}
		options = append(options, connect.WithSnapshot(file))
	}
	if s.registry != "" {
		stored, err := a.sessionRegistry(s)
		if err != nil {
			return nil, err
		}
		options = append(options, connect.WithRegistry(stored))
	}
	return options, nil
}

func (a *app) warnOnce(message string) {
	if !a.catalogs.warned[message] {
		a.catalogs.warned[message] = true
		a.registryWarning(errors.New(message))
	}
}

// findHiveSite looks beside the properties file, and then where Spark's class path would.
func findHiveSite(propertiesFile string) string {
	folders := []string{"", os.Getenv("SPARK_CONF_DIR"), os.Getenv("HIVE_CONF_DIR"), os.Getenv("HADOOP_CONF_DIR")}
	if propertiesFile != "" {
		folders[0] = filepath.Dir(propertiesFile)
	}
	if home := os.Getenv("SPARK_HOME"); home != "" && folders[1] == "" {
		folders[1] = filepath.Join(home, "conf")
	}
	for _, folder := range folders {
		file := filepath.Join(folder, hiveSiteName)
		if _, err := os.Stat(file); folder != "" && err == nil {
			return file
		}
	}
	return ""
}

// partlyKnown is a snapshot of what init files made. Like those files in an
// audit, it tells nothing of the schemas that they left alone.
type partlyKnown struct{ catalog.Catalog }

func (p partlyKnown) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	object, err := p.Catalog.Load(ctx, class, name)
	if errors.Is(err, catalog.ErrNotFound) && (class == catalog.Namespaces || !p.knows(ctx, name.Parent())) {
		return nil, catalog.ErrUnknown
	}
	return object, err
}

func (p partlyKnown) knows(ctx context.Context, namespace path.Name) bool {
	if namespace.EqualFold(path.Name{"default"}) {
		return holdsAny(ctx, p.Catalog, namespace)
	}
	_, err := p.Catalog.Load(ctx, catalog.Namespaces, namespace)
	return err == nil
}

func holdsAny(ctx context.Context, c catalog.Catalog, namespace path.Name) bool {
	relations, _ := c.List(ctx, catalog.Relations, namespace) // held in memory, so an error means no such namespace
	functions, _ := c.List(ctx, catalog.Functions, namespace)
	return len(relations)+len(functions) > 0
}
