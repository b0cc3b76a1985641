// Package connect opens live catalogs from the configuration that Spark reads,
// from a registry and by discovery.
package connect

import (
	"context"
	"io"
)

// Definition is the configuration of one catalog.
type Definition struct {
	_    struct{}
	Name string
	// Type is a connector's type, such as iceberg or hive, or the class of a Spark plugin.
	Type    string
	Comment string
	// Properties are the keys under spark.sql.catalog.NAME, without that prefix.
	Properties map[string]string
}

// store is a registry: definitions that outlive the session.
type store interface {
	io.Closer
	// definitions returns the entries as they are stored, with references to
	// secrets unresolved. It reports a corrupt entry to warn and skips it.
	definitions(ctx context.Context, warn func(message string)) ([]Definition, error)
	// resolve gives a stored definition in a connector's own type and keys, with
	// its secrets filled in. It is called on a catalog's first use, again after a
	// failure, and after REFRESH CATALOG.
	resolve(ctx context.Context, stored Definition) (Definition, error)
	// create, replace and drop persist the catalog statements. The definition is
	// as the statement gave it; replace renames the entry if d.Name is not name.
	create(ctx context.Context, d Definition) error
	replace(ctx context.Context, name string, d Definition) error
	drop(ctx context.Context, name string) error
}
