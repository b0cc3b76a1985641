package connect

import (
	"context"
	"errors"
	"maps"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// NewSession returns a session on the catalogs. It applies the options, then the
// settings of [WithConf] and those that discovery generated, and then the catalogs.
// The names in a catalog that sqlpath cannot open are unchecked.
//
// SQL may open or change a catalog only if the options have [resolve.WithCatalogManager].
func (c *Catalogs) NewSession(options ...resolve.Option) (*resolve.Session, error) {
	session, err := resolve.NewSession(options...)
	if err != nil {
		return nil, err
	}
	var own []resolve.Option
	for _, conf := range []map[string]string{c.plan.Conf, c.generated} {
		for _, key := range slices.Sorted(maps.Keys(conf)) {
			own = append(own, resolve.WithConf(key, conf[key]))
		}
	}
	for _, entry := range c.Entries() {
		own = append(own, entry.option(session.Mode()))
	}
	return session.With(own...)
}

func (e Entry) option(mode resolve.Mode) resolve.Option {
	mayBeASetting := e.Origin != FromRegistry && e.Name != catalogconf.SessionCatalog
	switch {
	case errors.Is(e.Problem, catalog.ErrUnknown) && mayBeASetting:
		// The session then blames the catalog, and not each schema, for what is unchecked.
		return resolve.WithConf(catalogconf.Prefix+e.Name, e.Type)
	case e.Origin == FromSnapshot && e.Type == catalogconf.MemoryType && mode != resolve.Replay:
		return resolve.WithCatalog(e.Name, partlyKnown{e.Catalog})
	}
	return resolve.WithCatalog(e.Name, e.Catalog)
}

// partlyKnown is a snapshot of what init files made. Like those files in an
// audit, it tells nothing of the schemas that they left alone.
type partlyKnown struct{ catalog.Catalog }

func (p partlyKnown) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	object, err := p.Catalog.Load(ctx, class, name)
	if errors.Is(err, catalog.ErrNotFound) && (class == catalog.Namespaces || !p.knows(ctx, name.Parent())) {
		return nil, catalog.ErrUnknown
	}
	return object, err
}

func (p partlyKnown) knows(ctx context.Context, namespace path.Name) bool {
	if namespace.EqualFold(path.Name{"default"}) {
		return holdsAny(ctx, p.Catalog, namespace)
	}
	_, err := p.Catalog.Load(ctx, catalog.Namespaces, namespace)
	return err == nil
}

func holdsAny(ctx context.Context, c catalog.Catalog, namespace path.Name) bool {
	relations, _ := c.List(ctx, catalog.Relations, namespace) // held in memory, so an error means no such namespace
	functions, _ := c.List(ctx, catalog.Functions, namespace)
	return len(relations)+len(functions) > 0
}
