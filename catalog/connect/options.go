package connect

import "maps"

// Option configures [Open].
type Option func(*options)

type options struct {
	conf       map[string]string
	connectors map[string]Connector
	warn       func(message string)
	registry   Registry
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
