package lookup

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Address is a name within one catalog.
type Address struct {
	Store *state.Store
	// Name is as typed; Key is as the catalog is asked for it.
	Name, Key path.Name
	// Explicit says that the reference named the catalog.
	Explicit bool
}

// Full returns the name with its catalog.
func (a Address) Full() path.Name { return a.Store.FullName(a.Key) }

// Typed returns the name as typed, with its catalog.
func (a Address) Typed() path.Name { return a.Store.FullName(a.Name) }

// Parent returns the address of the namespace.
func (a Address) Parent() Address {
	return Address{Store: a.Store, Name: a.Name.Parent(), Key: a.Key.Parent()}
}

// At returns the address of a name in a catalog.
func (e *Env) At(store *state.Store, name path.Name) Address {
	address := Address{Store: store, Name: name, Key: name}
	if store.IsSession() && !e.Settings.CaseSensitive && slices.ContainsFunc(name, hasUpper) {
		address.Key = make(path.Name, len(name))
		for i, part := range name {
			address.Key[i] = strings.ToLower(part)
		}
	}
	return address
}

func hasUpper(part string) bool { return strings.ToLower(part) != part }

// Locate splits the name of an object into its catalog and the rest (rule I4).
func (e *Env) Locate(name path.Name) (Address, *sqlerr.Error) {
	if len(name) == 1 {
		name = e.Base.Child(name[0])
		return e.within(name[0], name[1:])
	}
	if strings.EqualFold(name[0], e.Settings.GlobalTemp) {
		return e.within(state.SessionCatalog, name)
	}
	if e.State.Store(name[0]) == nil && !e.couldBeCatalog(name[0], len(name)-2) {
		return e.within(e.Base[0], name)
	}
	address, err := e.within(name[0], name[1:])
	address.Explicit = true
	return address, err
}

// LocateSchema splits the name of a schema, or of a catalog alone (rule P16).
func (e *Env) LocateSchema(name path.Name) (Address, *sqlerr.Error) {
	if e.State.Store(name[0]) != nil || e.couldBeCatalog(name[0], len(name)-1) {
		return e.inCatalog(name[0], name[1:])
	}
	return e.inCatalog(e.Base[0], name)
}

// couldBeCatalog reports whether the head of a name, which is followed by that
// many namespace parts, should be taken for a catalog that nobody declared.
func (e *Env) couldBeCatalog(head string, namespaceParts int) bool {
	if namespaceParts == 0 {
		return false
	}
	if strings.EqualFold(head, "system") {
		return e.State.Dialect.SystemCatalog
	}
	current := e.State.Store(e.Base[0])
	mayBeUndeclared := e.State.Mode != model.Replay || ast.HasHole(head)
	nestsSchemas := current != nil && !current.Unknown && current.Traits.Depth != 1
	return mayBeUndeclared && !nestsSchemas
}

// Catalog returns the catalog of that name. Outside a replay, one that nobody declared may well exist.
func (e *Env) Catalog(name string) (*state.Store, *sqlerr.Error) {
	if store := e.State.Store(name); store != nil {
		return store, nil
	}
	if e.State.Dialect.FoldsCatalogNames {
		name = strings.ToLower(name)
	}
	isRealSystem := e.State.Dialect.SystemCatalog && name == "system"
	if e.State.Mode != model.Replay || ast.HasHole(name) || isRealSystem {
		return state.UnknownStore(name), nil
	}
	return nil, cond.CatalogNotFound.New(ast.Span{}, path.Name{name}.Quoted(), `"`+state.CatalogPrefix+name+`"`)
}

func (e *Env) inCatalog(catalogName string, name path.Name) (Address, *sqlerr.Error) {
	store, err := e.Catalog(catalogName)
	if err != nil {
		return Address{}, err
	}
	return e.At(store, name), nil
}

func (e *Env) within(catalogName string, name path.Name) (Address, *sqlerr.Error) {
	address, err := e.inCatalog(catalogName, name)
	if err == nil && address.Store.IsSession() && len(name) != 2 {
		err = cond.SinglePartNamespace.New(ast.Span{}, state.SessionCatalog, name.Quoted())
		if len(name) > 2 && !strings.EqualFold(name[0], "system") {
			err.Hint = path.Name{name[0]}.Quoted() + " is not a catalog, so it was read as part of a schema's name"
		}
	}
	return address, err
}
