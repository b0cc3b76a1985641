package layer

import (
	"context"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

// Filter hides what Doris' include and exclude lists leave out. The lists hold the source's own names.
func Filter(source catalog.Catalog, properties map[string]string) catalog.Catalog {
	f := filter{
		Catalog: source, include: names(properties["include_database_list"]), exclude: names(properties["exclude_database_list"]),
		tables: slices.DeleteFunc(names(properties["include_table_list"]), func(name path.Name) bool { return len(name) < 2 }),
		same:   slices.Equal[path.Name],
	}
	if source.Traits().Case != catalog.ExactCase {
		f.same = path.Name.EqualFold
	}
	return f
}

func names(list string) (names []path.Name) {
	for item := range strings.SplitSeq(list, ",") {
		if name := strings.Split(strings.TrimSpace(item), "."); !slices.Contains(name, "") {
			names = append(names, name)
		}
	}
	return names
}

type filter struct {
	catalog.Catalog
	include, exclude, tables []path.Name
	same                     func(a, b path.Name) bool
}

func (f filter) shows(class catalog.Class, name path.Name) bool {
	namespace := name.Parent()
	if class == catalog.Namespaces {
		namespace = name
	}
	within := func(listed path.Name) bool { return f.startsWith(namespace, listed) }
	leadsTo := func(listed path.Name) bool { return class == catalog.Namespaces && f.startsWith(listed, namespace) }
	switch {
	case slices.ContainsFunc(f.exclude, within):
		return false
	case f.include != nil && !slices.ContainsFunc(f.include, within) && !slices.ContainsFunc(f.include, leadsTo):
		return false
	case class == catalog.Relations && slices.ContainsFunc(f.tables, func(table path.Name) bool { return f.same(table.Parent(), namespace) }):
		return slices.ContainsFunc(f.tables, func(table path.Name) bool { return f.same(table, name) })
	}
	return true
}

func (f filter) startsWith(name, prefix path.Name) bool {
	return len(name) >= len(prefix) && f.same(name[:len(prefix)], prefix)
}

func (f filter) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	if !f.shows(class, name) {
		return nil, catalog.ErrNotFound
	}
	return f.Catalog.Load(ctx, class, name)
}

func (f filter) List(ctx context.Context, class catalog.Class, namespace path.Name) ([]catalog.Entry, error) {
	if !f.shows(catalog.Namespaces, namespace) {
		return nil, catalog.ErrNotFound
	}
	entries, err := f.Catalog.List(ctx, class, namespace)
	return without(entries, func(e catalog.Entry) bool { return !f.shows(class, namespace.Child(e.Name)) }), err
}
