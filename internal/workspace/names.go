package workspace

import (
	"context"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/spelling"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// indexedCatalog keeps its names ready for a search.
type indexedCatalog interface {
	Names(context.Context, catalog.Class, path.Name) spelling.Names
}

// NamesIn returns as much as is known of a schema, whose name starts with its catalog.
func NamesIn(ctx context.Context, session *resolve.Session, schema path.Name, class catalog.Class) spelling.Names {
	if len(schema) == 0 {
		return nil
	}
	if indexed, ok := session.Catalog(schema[0]).(indexedCatalog); ok {
		return indexed.Names(ctx, class, schema[1:])
	}
	return nil
}
