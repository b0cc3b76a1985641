package exec

import (
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/bind"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// schemaRef is how a statement names a schema; a nil Name is the current one.
type schemaRef struct {
	*ast.Name
	role model.Role
	// tolerant says that the schema need not exist.
	tolerant bool
}

// locateSchema splits the name of a schema as USE does (rule D10).
func (x executor) locateSchema(ref *ast.Name, name path.Name) (lookup.Address, bool) {
	address, err := x.env().LocateSchema(name)
	if err != nil {
		x.b.Report(bind.Loading, ref.Span, err)
	}
	return address, err == nil
}

// findSchema finds the schema that a statement is about.
// Its status is Found, Unknown, or else one that has been reported, unless tolerated.
func (x executor) findSchema(ref schemaRef) (lookup.Address, lookup.Status) {
	address, status := x.placeSchema(ref)
	if status == lookup.Found {
		status = x.loadSchema(ref.Name, address, ref.tolerant)
	}
	return address, status
}

// placeSchema is the first half of findSchema: it finds the catalog, whose abilities Spark may check next.
func (x executor) placeSchema(ref schemaRef) (lookup.Address, lookup.Status) {
	name, ok := x.State.Current, true
	if ref.Name == nil {
		ref.Name = &ast.Name{Parts: name}
	} else {
		name, ok = x.b.Name(model.Schema, ref.role, ref.Name)
	}
	if !ok {
		return lookup.Address{}, lookup.Unknown
	}
	address, ok := x.locateSchema(ref.Name, name)
	x.noteSchema(ref, address)
	if !ok {
		return address, lookup.Failed
	}
	return address, lookup.Found
}

// noteSchema records a schema, or a catalog alone. An address without a catalog has failed.
func (x executor) noteSchema(ref schemaRef, at lookup.Address) {
	kind, found := model.Schema, lookup.Result{Status: lookup.Found, Home: model.Stored}
	switch {
	case at.Store == nil, at.Store.IsSession() && len(at.Name) > 1:
		x.b.Note(kind, ref.role, ref.Name, &lookup.Result{Status: lookup.Failed})
		return
	case x.isGlobalTemp(at):
		x.noteTemp(kind, ref.role, ref.Name, at.Key, nil)
		return
	case len(at.Name) == 0:
		kind = model.Catalog
		if at.Store.Unknown && ref.role != model.Create {
			found.Status = lookup.Unknown
		}
	case ref.role != model.Create:
		found.Object, found.Status = x.env().Load(catalog.Namespaces, at)
	}
	if found.Status == lookup.Missing && ref.tolerant {
		found.Status = lookup.Found // The name means that schema all the same.
	}
	found.Target, found.Reason = at.Full(), lookup.WhyUnknown(at)
	x.b.Note(kind, ref.role, ref.Name, &found)
}

func (x executor) loadSchema(ref *ast.Name, address lookup.Address, tolerant bool) lookup.Status {
	var at ast.Span
	if ref != nil {
		at = ref.Span
	}
	switch {
	case address.Store.IsSession() && len(address.Name) > 1:
		x.b.Report(bind.Loading, at, cond.NestedSchema.New(at, address.Name.Quoted()))
		return lookup.Failed
	case len(address.Name) == 0:
		return lookup.Found
	}
	_, status := x.env().Load(catalog.Namespaces, address)
	if status == lookup.Missing && !tolerant {
		x.b.Report(bind.Running, at, cond.SchemaNotFound.New(at, schemaText(address)))
	}
	return status
}

func (x executor) isGlobalTemp(address lookup.Address) bool {
	return address.Store.IsSession() && len(address.Key) == 1 && address.Key[0] == x.settings().GlobalTemp
}

func (x executor) createSchema(node *ast.CreateSchema) {
	at := node.Name.Span
	address, status := x.placeSchema(schemaRef{Name: &node.Name, role: model.Create})
	switch {
	case status != lookup.Found:
		return
	case address.Store.IsSession() && len(address.Name) != 1:
		x.b.Report(bind.Loading, at, cond.SinglePartNamespace.New(at, state.SessionCatalog, address.Name.Quoted()))
		return
	case len(address.Name) == 0:
		return
	case x.isGlobalTemp(address):
		x.b.Report(bind.Running, at, cond.ReservedSchema.New(at, address.Key.Quoted()))
		return
	}
	schema := &catalog.Object{Kind: catalog.Namespace, Name: address.Key, Comment: node.Comment}
	existing, _ := x.env().Load(catalog.Namespaces, address)
	if existing != nil && node.IfNotExists {
		schema.Comment = existing.Comment
	}
	mayExist := node.IfNotExists || x.mayHaveRun() || address.Store.IsUndecided(catalog.Namespaces, address.Key)
	// Outside a replay, DDL may describe what a catalog has already.
	isRepeat := x.State.Mode == model.Replay || address.Store.Source == nil && address.Store.Knows(address.Key)
	switch {
	case existing == nil:
		x.checkName(address, at)
	case isRepeat && !mayExist:
		x.b.Report(bind.Running, at, cond.SchemaExists.New(at, address.Key.Quoted()))
	}
	x.define(address.Store, schema)
}

func (x executor) dropSchema(node *ast.Drop) {
	at := node.Name.Span
	ref := schemaRef{Name: &node.Name, role: model.Drop, tolerant: node.IfExists || x.mayHaveRun()}
	address, status := x.placeSchema(ref)
	if status == lookup.Found {
		status = x.loadSchema(ref.Name, address, true)
	}
	if status == lookup.Missing && !ref.tolerant {
		x.b.Report(bind.Running, at, cond.SchemaNotFound.New(at, address.Typed().Quoted()))
	}
	if len(address.Key) > 0 {
		x.noteDrop(model.Schema, address.Full())
	}
	if status != lookup.Found || len(address.Key) == 0 {
		return
	}
	if address.Store.IsSession() && strings.EqualFold(address.Key[0], "default") {
		x.b.Report(bind.Running, at, cond.DropDefaultSchema.New(at, address.Full().Quoted()))
		return
	}
	for _, class := range []catalog.Class{catalog.Relations, catalog.Functions} {
		if node.Cascade || x.mayHaveRun() {
			break
		}
		if entries, _ := x.env().List(class, address); len(entries) > 0 {
			x.b.Report(bind.Running, at, cond.SchemaNotEmpty.New(at, address.Key.Quoted()))
			return
		}
	}
	x.change(func(s *state.State) {
		if x.conditional || len(x.guards) > 0 {
			s.MayRemoveNamespace(address.Store, address.Key)
		} else {
			s.Remove(address.Store, catalog.Namespaces, address.Key)
		}
	})
}
