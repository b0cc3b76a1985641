package layer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/naming"
	"sqlpath.example/sqlpath.git/path"
)

// fullNames turns any name that a source takes into the one that the lists use:
// with a schema, and with no prefix.
type fullNames struct {
	rules naming.Rules
	// homes holds the schema of each relation on the search path, but for those of its last schema.
	homes map[string]string
	asOf  time.Time
}

func readFullNames(ctx context.Context, source catalog.Catalog) (*fullNames, error) {
	rules, err := naming.Of(ctx, source)
	if err != nil {
		return nil, err
	}
	homes := map[string]string{}
	for i := len(rules.SearchPath) - 2; i >= 0; i-- {
		entries, err := source.List(ctx, catalog.Relations, path.Name{rules.SearchPath[i]})
		if err != nil && !errors.Is(err, catalog.ErrNotFound) {
			return nil, err
		}
		for _, entry := range entries {
			homes[entry.Name] = rules.SearchPath[i]
		}
	}
	return &fullNames{rules: rules, homes: homes, asOf: time.Now()}, nil
}

func (n *fullNames) of(class catalog.Class, name path.Name) path.Name {
	// Where the case of the prefix matters, the source misses the name anyway.
	name = n.rules.Shorten(name, catalog.IgnoreCase)
	searchPath := n.rules.SearchPath
	if class != catalog.Relations || len(name) != 1 || len(searchPath) == 0 {
		return name
	}
	return path.Name{cmp.Or(n.homes[name[0]], searchPath[len(searchPath)-1]), name[0]}
}

// takesAsOne reports whether two spellings name one object. Traits cannot tell of a
// server that is set to ignore case, so where only case differs, the server is asked.
func takesAsOne(ctx context.Context, c catalog.Catalog, class catalog.Class, parent path.Name, a, b string) (bool, error) {
	switch {
	case a == b:
		return true, nil
	case !naming.Alike(a, b):
		return false, nil
	case c.Traits().Case != catalog.ExactCase:
		return true, nil
	}
	same, err := answersToBoth(ctx, c, class, parent, a, b)
	switch {
	case errors.Is(err, catalog.ErrNotFound):
		return false, nil
	case errors.Is(err, catalog.ErrUnknown):
		return true, nil // or an excluded name would show in another case
	}
	return same, err
}

func answersToBoth(ctx context.Context, c catalog.Catalog, class catalog.Class, parent path.Name, a, b string) (bool, error) {
	entries, err := c.List(ctx, class, parent)
	if err != nil && !errors.Is(err, catalog.ErrNotFound) {
		return false, err
	}
	entries = slices.DeleteFunc(entries, func(e catalog.Entry) bool { return !naming.Alike(e.Name, a) })
	if len(entries) > 1 {
		return false, nil // case tells them apart
	}
	var inside path.Name
	if class == catalog.Namespaces && len(entries) == 1 {
		// MySQL takes a database in any case only as a part of a table's name.
		relations, err := c.List(ctx, catalog.Relations, parent.Child(entries[0].Name))
		if err != nil {
			return false, err
		}
		if len(relations) > 0 {
			class, inside = catalog.Relations, path.Name{relations[0].Name}
		}
	}
	for _, spelling := range []string{a, b} {
		if _, err := c.Load(ctx, class, slices.Concat(parent.Child(spelling), inside)); err != nil {
			return false, err
		}
	}
	return true, nil
}
