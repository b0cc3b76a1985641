// Package hive reads a Hive Metastore as Spark's session catalog does.
package hive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
	"sqlpath.example/sqlpath.git/internal/remote/naming"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/socket"
	"sqlpath.example/sqlpath.git/path"
)

// Catalog is one metastore.
type Catalog struct {
	client client
	name   string
	// icebergOnly stands for Iceberg's own plugin, which sees no other object.
	icebergOnly bool
}

// Open returns the metastore in the property uri as the catalog of that name. It does not connect.
func Open(name string, p props.Properties) (*Catalog, error) {
	t, err := transportOf(p)
	if err != nil {
		return nil, err
	}
	c := &Catalog{name: name, icebergOnly: p.Bool("iceberg-only")}
	c.client.pool = socket.NewPool("the metastore at "+strings.Join(t.hosts, ","), t.limits, t.connect)
	if own := setting(p, "catalog.default"); own != "hive" {
		c.client.catalog = own
	}
	return c, nil
}

// Traits implements [catalog.Catalog].
func (c *Catalog) Traits() catalog.Traits {
	if c.icebergOnly {
		return catalog.Traits{Views: true, Depth: 1, Case: catalog.LowerCase}
	}
	return catalog.Traits{
		Views: true, Functions: true, TableFunctions: true, Depth: 1, Case: catalog.LowerCase, DefaultNamespace: path.Name{"default"},
	}
}

// Close closes the connections.
func (c *Catalog) Close() error { return c.client.pool.Close() }

// Load implements [catalog.Catalog].
func (c *Catalog) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	switch {
	case len(name) == 0 || strings.HasPrefix(name[0], "@"): // Hive 3 would read a catalog's name there
	case class == catalog.Namespaces && len(name) == 1:
		stored, comment, err := c.client.database(ctx, name[0])
		if err != nil {
			return nil, err
		}
		return c.checked(name, &catalog.Object{Kind: catalog.Namespace, Name: path.Name{stored}, Comment: comment}, nil)
	case class == catalog.Relations && len(name) == 2:
		t, err := c.client.table(ctx, name[0], name[1])
		if err != nil {
			return nil, err
		}
		if !c.icebergOnly || t.isIceberg() {
			object, err := t.object(c.client.pool.Budget())
			return c.checked(name, object, err)
		}
	case class == catalog.Functions && len(name) == 2 && !c.icebergOnly:
		f, err := c.client.function(ctx, name[0], name[1])
		if err != nil {
			return nil, err
		}
		object, err := f.object(c.client.pool.Budget())
		return c.checked(name, object, err)
	}
	return nil, catalog.ErrNotFound
}

// checked finishes an object that was read for the name.
func (c *Catalog) checked(name path.Name, object *catalog.Object, err error) (*catalog.Object, error) {
	if err == nil && slices.Contains(object.Name, "") {
		err = errors.New("it has no name")
	}
	if errors.Is(err, budget.ErrExceeded) {
		return nil, fmt.Errorf("reading the metastore's entry for %s: %w", name, err)
	}
	if err != nil {
		return nil, fmt.Errorf("the metastore's entry for %s is corrupt: %w", name, err)
	}
	object.Name = naming.Lower(object.Name)
	if object.Body != nil {
		c.adopt(object.Body)
	}
	return object, nil
}

// adopt makes a body's context point here: to the Spark that wrote it, this metastore was spark_catalog.
func (c *Catalog) adopt(body *catalog.Body) {
	if strings.EqualFold(c.name, catalogconf.SessionCatalog) {
		return
	}
	if strings.EqualFold(body.Catalog, catalogconf.SessionCatalog) {
		body.Catalog = c.name
	}
	for _, entry := range body.Path {
		if strings.EqualFold(entry[0], catalogconf.SessionCatalog) {
			entry[0] = c.name
		}
	}
}

// List implements [catalog.Catalog].
func (c *Catalog) List(ctx context.Context, class catalog.Class, namespace path.Name) ([]catalog.Entry, error) {
	if len(namespace) == 0 {
		if class != catalog.Namespaces {
			return nil, nil
		}
		names, err := c.client.databases(ctx)
		return entries(names, catalog.Namespace), err
	}
	// The metastore lists an unknown database as an empty one.
	database, err := c.Load(ctx, catalog.Namespaces, namespace)
	switch {
	case err != nil:
		return nil, err
	case class == catalog.Relations:
		return c.relations(ctx, database.Name[0])
	case class == catalog.Functions && !c.icebergOnly:
		names, err := c.client.functionNames(ctx, database.Name[0])
		return entries(names, ""), err
	}
	return nil, nil
}

func (c *Catalog) relations(ctx context.Context, database string) ([]catalog.Entry, error) {
	names, err := c.client.tableNames(ctx, database)
	if err != nil {
		return nil, err
	}
	if c.icebergOnly {
		return c.icebergRelations(ctx, database, names)
	}
	views, err := c.client.viewNames(ctx, database)
	if errors.Is(err, errNoMethod) { // before Hive 2.3
		return entries(names, ""), nil
	} else if err != nil {
		return nil, err
	}
	slices.Sort(views)
	names = slices.DeleteFunc(names, func(name string) bool {
		_, isView := slices.BinarySearch(views, name)
		return isView
	})
	return append(entries(names, catalog.Table), entries(views, catalog.View)...), nil
}

const tablesPerCall = 100

// icebergRelations holds one batch of tables at a time.
func (c *Catalog) icebergRelations(ctx context.Context, database string, names []string) ([]catalog.Entry, error) {
	var listed []catalog.Entry
	kept := c.client.pool.Budget()
	for batch := range slices.Chunk(names, tablesPerCall) {
		tables, err := c.client.tables(ctx, database, batch)
		if err != nil {
			return nil, err
		}
		for _, t := range tables {
			if !t.isIceberg() {
				continue
			}
			if err := cmp.Or(kept.SpendRow(1), kept.SpendText(len(t.Name))); err != nil {
				return nil, err
			}
			listed = append(listed, catalog.Entry{Name: t.Name, Kind: t.kind()})
		}
	}
	return listed, nil
}

func entries(names []string, kind catalog.Kind) []catalog.Entry {
	return naming.Entries(naming.Lower(names), kind)
}
