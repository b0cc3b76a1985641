package catalog

import "context"

// Definition is the configuration of one catalog.
type Definition struct {
	_    struct{}
	Name string
	// Type is a connector's type, such as iceberg or hive, or the class of a Spark plugin.
	Type    string
	Comment string
	// Properties are the keys under spark.sql.catalog.NAME, without that
	// prefix. They may hold secrets.
	Properties map[string]string
}

// Manager carries out CREATE, ALTER and DROP CATALOG. It is safe for concurrent use.
type Manager interface {
	// Open returns the catalog that a definition describes. It does not connect.
	Open(ctx context.Context, d Definition) (Catalog, error)
	// Save records a change that is about to take effect, and by failing stops
	// it. A new catalog has nothing before, and a dropped one nothing after.
	// A *sqlerr.Error says that the statement is at fault, not the store.
	Save(ctx context.Context, before, after *Definition) error
}

// SelectiveManager is a [Manager] that lets some changes end with the session.
// Any other manager is taken to store them all.
type SelectiveManager interface {
	Manager
	// Stores reports whether Save would store a change to a catalog, or for nil a new one.
	Stores(before *Definition) bool
}
