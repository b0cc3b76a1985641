package lookup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/remote/naming"
	"sqlpath.example/sqlpath.git/internal/spelling"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/handover"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// AsCatalog returns a catalog as a state sees it, or nil. "system" holds the
// builtins and the temporary objects.
func AsCatalog(s *state.State, name string) catalog.Catalog {
	env := NewEnv(s, nil, false)
	if store := s.Store(name); store != nil {
		return storeCatalog{&env, store}
	}
	if strings.EqualFold(name, "system") {
		return systemCatalog{&env}
	}
	return nil
}

type storeCatalog struct {
	env   *Env
	store *state.Store
}

func (c storeCatalog) Traits() catalog.Traits {
	traits := c.store.Traits
	if c.store.IsSession() && !c.env.Settings.CaseSensitive && traits.Case == catalog.ExactCase {
		traits.Case = catalog.LowerCase // as Env.At makes it
	}
	return traits
}

func (c storeCatalog) Naming(ctx context.Context) (naming.Rules, error) {
	return naming.Of(ctx, c.store.Source)
}

func (c storeCatalog) Definition() catalog.Definition { return c.env.State.DefinitionOf(c.store) }

func (c storeCatalog) Load(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	object, err := c.store.Load(ctx, c.env.State.Mode, class, c.key(name))
	out := handover.Out()
	return out.Object(object), err
}

func (c storeCatalog) key(name path.Name) path.Name {
	in := handover.In()
	return c.env.At(c.store, in.Name(name)).Key
}

func (c storeCatalog) List(ctx context.Context, class catalog.Class, namespace path.Name) ([]catalog.Entry, error) {
	if class == catalog.Namespaces && len(namespace) == 0 && c.store.Source != nil {
		// The store always has a root, which would pass a missing catalog off as an empty one.
		if _, err := c.store.Source.List(ctx, class, nil); err != nil && !errors.Is(err, catalog.ErrUnknown) {
			return nil, err
		}
	}
	entries, err := c.store.List(ctx, c.env.State.Mode, class, c.key(namespace))
	for i := range entries {
		entries[i].Name = subst.Restore(entries[i].Name)
	}
	return entries, err
}

func (c storeCatalog) Names(ctx context.Context, class catalog.Class, namespace path.Name) spelling.Names {
	return c.store.Names(ctx, class, c.env.At(c.store, namespace).Key)
}

type systemCatalog struct{ env *Env }

func (systemCatalog) Traits() catalog.Traits {
	return catalog.Traits{Views: true, Functions: true, TableFunctions: true, Depth: 1, Case: catalog.IgnoreCase}
}

func (c systemCatalog) schema(namespace path.Name) system {
	return c.env.systemOf(append(path.Name{"system"}, namespace...))
}

func (c systemCatalog) Load(_ context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	if schema := c.schema(name); schema != 0 && class == catalog.Namespaces {
		return &catalog.Object{Kind: catalog.Namespace, Name: schema.name()[1:]}, nil
	}
	schema := c.schema(name.Parent())
	holdsClass := class == catalog.Functions || class == catalog.Relations && schema == session
	if schema == 0 || !holdsClass {
		return nil, catalog.ErrNotFound
	}
	found := c.env.inSystem(schema, class, name.Last())
	switch {
	case found.Builtin != nil:
		return &catalog.Object{Kind: kindOf(found.Builtin), Name: path.Name{found.Builtin.Schema, found.Builtin.Name}}, nil
	case found.Temp != nil:
		out := handover.Out()
		object := out.Object(found.Object)
		object.Name = path.Name{"session", object.Name.Last()}
		return object, nil
	}
	return nil, catalog.ErrNotFound
}

func (c systemCatalog) List(_ context.Context, class catalog.Class, namespace path.Name) (entries []catalog.Entry, _ error) {
	if schema := c.schema(namespace); schema != 0 {
		return c.env.listSystem(schema, class), nil
	}
	if len(namespace) > 0 {
		return nil, catalog.ErrNotFound
	}
	for _, name := range []string{"ai", "builtin", "session"} {
		if class == catalog.Namespaces && c.schema(path.Name{name}) != 0 {
			entries = append(entries, catalog.Entry{Name: name, Kind: catalog.Namespace})
		}
	}
	return entries, nil
}

func (c systemCatalog) Names(ctx context.Context, class catalog.Class, namespace path.Name) spelling.Names {
	if class == catalog.Namespaces {
		schemas, _ := c.List(ctx, class, namespace)
		return state.IndexOf(schemas)
	}
	return c.env.systemNames(c.schema(namespace), class)
}

func kindOf(b *dialect.Builtin) catalog.Kind {
	if b.Scalar {
		return catalog.Function
	}
	return catalog.TableFunction
}

// ListTemporary returns the temporary views or functions, sorted.
func (e *Env) ListTemporary(class catalog.Class) []catalog.Entry { return e.listSystem(session, class) }

// ListGlobalViews returns the global temporary views, sorted.
func (e *Env) ListGlobalViews() []catalog.Entry { return e.listSystem(global, catalog.Relations) }

func (e *Env) listSystem(schema system, class catalog.Class) (entries []catalog.Entry) {
	var temps state.Table[*state.Temp]
	switch {
	case schema == session && class == variables:
		for _, variable := range e.State.Variables.All() {
			entries = append(entries, catalog.Entry{Name: variable.Name})
		}
	case schema == session && class == catalog.Relations:
		temps = e.State.Views
	case schema == session && class == catalog.Functions:
		temps = e.State.Functions
	case schema == global && class == catalog.Relations:
		temps = e.State.GlobalViews
	case class == catalog.Functions:
		for _, b := range e.State.Dialect.Builtins().All() {
			if b.Schema == schema.name().Last() && (b.Scalar || b.Table) {
				entries = append(entries, catalog.Entry{Name: b.Name, Kind: kindOf(b)})
			}
		}
	}
	for _, temp := range temps.All() {
		entries = append(entries, catalog.Entry{Name: temp.Object.Name.Last(), Kind: temp.Object.Kind})
	}
	slices.SortFunc(entries, func(a, b catalog.Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}
