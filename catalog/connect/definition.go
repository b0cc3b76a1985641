package connect

import (
	"context"

	"sqlpath.example/sqlpath.git/catalog"
)

// Definition is the configuration of one catalog; see [catalog.Definition].
type Definition = catalog.Definition

// Registry holds definitions that outlive a session.
type Registry interface {
	// Definitions returns the entries as they are stored, with references to
	// secrets unresolved. It reports a corrupt entry to warn and skips it.
	Definitions(ctx context.Context, warn func(message string)) ([]Definition, error)
	// Resolve gives a stored or just created definition in a connector's own type
	// and keys, with its secrets filled in. It is called when the catalog is
	// opened, on each use while it fails, and after REFRESH CATALOG. An error
	// that is [catalog.ErrUnknown] leaves the catalog's names unchecked.
	Resolve(ctx context.Context, stored Definition) (Definition, error)
	// Create persists CREATE CATALOG. An error, here or below, fails the statement.
	Create(ctx context.Context, d Definition) error
	// Replace persists ALTER CATALOG, which renames the entry if d.Name is not name.
	Replace(ctx context.Context, name string, d Definition) error
	// Drop persists DROP CATALOG.
	Drop(ctx context.Context, name string) error
}
