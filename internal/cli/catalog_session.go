package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/catalog/snapshot"
	"sqlpath.example/sqlpath.git/internal/connector/plan"
	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/resolve"
)

const hiveSiteName = "hive-site.xml"

// catalogState is what the sessions of one command share.
type catalogState struct {
	// opened lets the two sides of a diff share connections and caches when their catalogs are the same.
	opened map[string]*connect.Catalogs
	latest *connect.Catalogs
	warned map[string]bool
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

func (a *app) openCatalogs(ctx context.Context, s settings, conf []setting, mode resolve.Mode) (*connect.Catalogs, error) {
	state := &a.catalogs
	if state.opened == nil {
		state.opened, state.warned = map[string]*connect.Catalogs{}, map[string]bool{}
	}
	key := fmt.Sprintf("%q %q %v", catalogConf(conf), []string{s.snapshot, s.registry, s.dialect, s.propertiesFile}, mode)
	if opened := state.opened[key]; opened != nil {
		state.latest = opened
		return opened, nil
	}
	sources, err := a.catalogSources(s, conf, mode)
	if err != nil {
		return nil, err
	}
	if err := a.guardCatalogs(&sources, s); err != nil {
		return nil, err
	}
	opened, err := connect.Open(ctx, sources.Option)
	if err != nil {
		return nil, err
	}
	state.opened[key], state.latest = opened, opened
	a.onExit(opened.Close)
	return opened, nil
}

func (a *app) catalogSources(s settings, conf []setting, mode resolve.Mode) (_ plan.Sources, err error) {
	sources := plan.Sources{Conf: catalogConf(conf), Warn: a.warnOnce, Cache: s.cache, HiveSite: findHiveSite(s.propertiesFile)}
	sources.Cache.ReloadOnce = mode != resolve.Replay
	if d := s.chosenDialect(); d != nil && d.WorkspaceCatalogs {
		sources.Databricks = plan.Workspace{Host: os.Getenv("DATABRICKS_HOST"), Token: os.Getenv("DATABRICKS_TOKEN")}
	}
	if s.discovery.isSet() {
		if err := s.discovery.check(); err != nil {
			return sources, err
		}
		sources.Policy = s.discovery
	}
	if s.snapshot != "" {
		if sources.Snapshot, err = snapshot.Read(s.snapshot); err != nil {
			return sources, err
		}
	}
	if s.registry != "" {
		store, err := registry.Open(s.registry)
		if err != nil {
			return sources, usageError{err}
		}
		sources.Registry = plan.Registry{
			Store: store, SecretsDir: cmp.Or(s.secretsDir, os.Getenv("SQLPATH_SECRETS_DIR")),
			MayBeMissing: mode == resolve.Replay, MustBeSound: s.mustBeSound,
		}
	}
	return sources, nil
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
