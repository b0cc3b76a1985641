package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// notListed is the code of the warning that a schema's contents cannot be known.
const notListed = "not-listed"

type listingKey struct {
	schema string
	class  catalog.Class
}

// list lists a schema whose name starts with its catalog.
func list(ctx context.Context, session *resolve.Session, schema path.Name, class catalog.Class) ([]catalog.Entry, error) {
	holder := session.Catalog(schema[0])
	switch {
	case holder != nil:
		return holder.List(ctx, class, schema[1:])
	case session.Mode() == resolve.Replay:
		return nil, catalog.ErrNotFound
	}
	return nil, catalog.ErrUnknown
}

// entries returns what is known of a schema's contents, and says so if that is not all.
func (c *call) entries(ctx context.Context, schema path.Name, class catalog.Class) []catalog.Entry {
	key := listingKey{schema.String(), class}
	if known, asked := c.listed[key]; asked {
		return known
	}
	entries, err := list(ctx, c.Session, schema, class)
	c.listed[key] = entries
	switch {
	case err == nil, errors.Is(err, catalog.ErrNotFound), ctx.Err() != nil:
	case errors.Is(err, catalog.ErrUnknown):
		c.Out.Diagnostic(diag.Diagnostic{
			Severity: diag.Warning, Code: notListed, Place: c.given.Place,
			Message: fmt.Sprintf("the %s of %s cannot all be listed, so some may be missing here, or hide those that are shown", classNouns[class], schema),
		})
	default:
		c.fail(fmt.Errorf("the %s of %s could not be listed: %w", classNouns[class], schema, &resolve.CatalogError{Catalog: schema[0], Err: err}))
	}
	return entries
}

var classNouns = map[catalog.Class]string{
	catalog.Namespaces: "schemas", catalog.Relations: "tables and views", catalog.Functions: "functions", catalog.Procedures: "procedures",
}

// load returns an object whose name starts with its catalog, or nil. It says so if the catalog could not be asked.
func (c *call) load(ctx context.Context, name path.Name, class catalog.Class) *catalog.Object {
	object, err := c.Session.Catalog(name[0]).Load(ctx, class, name[1:])
	if err != nil && !errors.Is(err, catalog.ErrNotFound) && !errors.Is(err, catalog.ErrUnknown) && ctx.Err() == nil {
		c.fail(fmt.Errorf("%s could not be read: %w", name, &resolve.CatalogError{Catalog: name[0], Err: err}))
	}
	return object
}

// pathSchemas returns the entries of the path, each once.
func (c *call) pathSchemas() []path.Name { return distinct(c.Session.Path()) }

func distinct(names []path.Name) []path.Name {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name path.Name) bool {
		key := workspace.NameKey(name)
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}

// schemasMatching reads a pattern as SQL reads the name of a schema: it may start with
// a catalog, and is otherwise in the current one. A wildcard may stand for either.
func (c *call) schemasMatching(ctx context.Context, p pattern) (found []path.Name) {
	head := p[0].literal
	if head != "" && c.Session.Catalog(head) != nil {
		return c.below(ctx, path.Name{head}, p[1:])
	}
	if len(p) == 1 && (strings.EqualFold(head, "session") || strings.EqualFold(head, "builtin")) {
		found = append(found, path.Name{catalogconf.SystemCatalog, strings.ToLower(head)})
	}
	found = append(found, c.below(ctx, c.Session.CurrentSchema()[:1], p)...)
	for _, name := range append(c.Session.Catalogs(), catalogconf.SystemCatalog) {
		if len(p) > 1 && p[0].MatchString(name) {
			found = append(found, c.below(ctx, path.Name{name}, p[1:])...)
		}
	}
	return distinct(found)
}

// below returns the schemas that a pattern leads to from a catalog, or from a schema of it.
func (c *call) below(ctx context.Context, parent path.Name, p pattern) (found []path.Name) {
	if len(p) == 0 {
		return []path.Name{parent}
	}
	if holder := c.Session.Catalog(parent[0]); holder == nil || holder.Traits().Depth > 0 && len(parent) > holder.Traits().Depth {
		return nil
	}
	if name := p[0].literal; name != "" { // A catalog that cannot list its schemas may still list this one.
		if schema := c.load(ctx, parent.Child(name), catalog.Namespaces); schema != nil {
			name = schema.Name.Last()
		}
		return c.below(ctx, parent.Child(name), p[1:])
	}
	for _, entry := range c.entries(ctx, parent, catalog.Namespaces) {
		if p[0].MatchString(entry.Name) {
			found = append(found, c.below(ctx, parent.Child(entry.Name), p[1:])...)
		}
	}
	return found
}
