package connect

import (
	"maps"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/snapshot"
)

// Option configures [Open].
type Option func(*options)

type options struct {
	conf                            map[string]string
	connectors                      map[string]Connector
	warn                            func(message string)
	registry                        Registry
	policy                          Policy
	cache                           catalog.CacheOptions
	hiveSite                        string
	snapshot                        *snapshot.Snapshot
	databricksHost, databricksToken string
}

// WithConf adds Spark settings, such as those of spark-defaults.conf.
func WithConf(conf map[string]string) Option {
	return func(o *options) { maps.Copy(o.conf, conf) }
}

// WithConnector registers a connector, replacing any of that type. The type is
// what spark.sql.catalog.NAME is set to, so it may be the class of a Spark plugin.
func WithConnector(typ string, c Connector) Option {
	return func(o *options) { o.connectors[typ] = c }
}

// WithWarnings receives what is doubtful but stops nothing, such as a catalog
// class that cannot be opened. The default drops it.
func WithWarnings(warn func(message string)) Option {
	return func(o *options) { o.warn = warn }
}

// WithRegistry adds a registry's catalogs, which yield to the configuration and
// win over discovery, and makes the catalog statements persist.
func WithRegistry(r Registry) Option {
	return func(o *options) { o.registry = r }
}

// WithPolicy chooses and names the catalogs that discovery finds, in place of
// spark.sql.gravitino.REST.registrationPolicy. The default takes each under its own name.
func WithPolicy(p Policy) Option {
	return func(o *options) { o.policy = p }
}

// WithCache tunes each catalog's cache. A catalog's own meta.cache properties win.
func WithCache(cache catalog.CacheOptions) Option {
	return func(o *options) { o.cache = cache }
}

// WithHiveSite reads a hive-site.xml file. Spark settings win over it.
func WithHiveSite(file string) Option {
	return func(o *options) { o.hiveSite = file }
}

// WithDatabricks discovers the Unity catalogs of a Databricks workspace.
func WithDatabricks(host, token string) Option {
	return func(o *options) { o.databricksHost, o.databricksToken = host, token }
}

// WithSnapshot uses a snapshot's catalogs in place of any others of their
// names, and turns discovery off, so that they need no server and no credentials.
func WithSnapshot(s *snapshot.Snapshot) Option {
	return func(o *options) { o.snapshot = s }
}
