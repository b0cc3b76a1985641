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
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// locateSchema splits the name of a schema as USE does (rule D10).
func (x executor) locateSchema(ref *ast.Name, name path.Name) (lookup.Address, bool) {
	address, err := x.env().LocateSchema(name)
	if err != nil {
		x.b.Report(bind.Loading, ref.Span, err)
	}
	return address, err == nil
}

// findSchema finds the schema that a statement is about: the current one if ref is nil.
// Its status is Found, Unknown, or else one that has been reported, unless tolerated.
func (x executor) findSchema(ref *ast.Name, tolerant bool) (lookup.Address, lookup.Status) {
	address, status := x.placeSchema(ref)
	if status == lookup.Found {
		status = x.loadSchema(ref, address, tolerant)
	}
	return address, status
}

// placeSchema is the first half of findSchema: it finds the catalog, whose abilities Spark may check next.
func (x executor) placeSchema(ref *ast.Name) (lookup.Address, lookup.Status) {
	name, ok := x.State.Current, true
	if ref == nil {
		ref = &ast.Name{}
	} else {
		name, ok = x.b.Name("", "", ref)
	}
	if !ok {
		return lookup.Address{}, lookup.Unknown
	}
	if address, ok := x.locateSchema(ref, name); ok {
		return address, lookup.Found
	}
	return lookup.Address{}, lookup.Failed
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
	name, ok := x.b.Name("", "", &node.Name)
	if !ok {
		return
	}
	address, ok := x.locateSchema(&node.Name, name)
	switch {
	case !ok:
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
	schema := &catalog.Object{Kind: catalog.Namespace, Name: address.Key}
	existing, _ := x.env().Load(catalog.Namespaces, address)
	mayExist := node.IfNotExists || x.mayHaveRun() || x.mayBeGone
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
	address, status := x.findSchema(&node.Name, true)
	if status == lookup.Missing && !node.IfExists && !x.mayHaveRun() {
		x.b.Report(bind.Running, at, cond.SchemaNotFound.New(at, address.Typed().Quoted()))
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
	x.remove(func(s *state.State) { s.Remove(address.Store, catalog.Namespaces, address.Key) })
}

// use changes the current catalog or schema (rule P16).
func (x executor) use(node *ast.Use) {
	name, ok := x.useName(node)
	if !ok {
		return
	}
	env := x.env()
	var address lookup.Address
	switch node.Form {
	case ast.UseCatalog:
		name = name[:1]
		address = x.locateIn(name[0], nil, node.Name.Span)
	case ast.UseSchema:
		if !x.State.Dialect.UseSchemaInCatalog || len(name) == 1 {
			address = x.locateIn(x.State.Current[0], name, node.Name.Span)
			break
		}
		fallthrough
	default:
		address, _ = x.locateSchema(&node.Name, name)
	}
	if address.Store == nil {
		return
	}
	var namespace path.Name
	if len(address.Name) > 0 {
		namespace = address.Name
		if _, status := env.Load(catalog.Namespaces, address); status == lookup.Missing {
			x.b.Report(bind.Running, node.Name.Span, cond.SchemaNotFound.New(node.Name.Span, address.Typed().Quoted()))
		}
	}
	x.change(func(s *state.State) { s.Use(address.Store.Name, namespace) })
}

// useName returns the name to move to. One that cannot be known becomes a hole,
// so that what follows is unknown rather than sought in the wrong place.
func (x executor) useName(node *ast.Use) (path.Name, bool) {
	ref := &node.Name
	if node.Form == ast.UseCatalog && len(ref.Parts) == 1 && !ref.Quoted && !ref.Indirect && x.b.VisibleVariable(ref.Parts) {
		ref = &ast.Name{Span: ref.Span, Computed: &ast.Ref{Name: *ref}}
	}
	name, _ := x.b.Name("", "", ref)
	if name == nil {
		name = path.Name{subst.Hole(x.b.Text(ref.Span))}
	}
	return name, !x.failed()
}

func (x executor) locateIn(catalogName string, name path.Name, at ast.Span) lookup.Address {
	store, err := x.env().Catalog(catalogName)
	if err != nil {
		x.b.Report(bind.Loading, at, err)
		return lookup.Address{}
	}
	return x.env().At(store, name)
}
