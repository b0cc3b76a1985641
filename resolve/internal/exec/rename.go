package exec

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/bind"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// rename keeps an object in its own schema, not the current one (rule D9).
func (x executor) rename(node *ast.Rename) {
	found, ok := x.findTarget(lookup.Target, model.Drop, &node.Name, false)
	to, named := x.b.Name(model.Table, model.Create, &node.To)
	switch {
	case !ok:
		x.noteRenameOfUnknown(&found, node, to)
	case !named:
	case len(to) > 2 && x.renamesByV1(&found):
		x.b.Report(bind.Loading, node.To.Span, cond.TooManyParts.New(node.To.Span, to.Quoted(), "2"))
	case node.Kind == ast.ViewObject && found.Object.Kind == catalog.Table:
		x.b.Report(bind.Running, node.Name.Span, cond.UseAlterTable.New(node.Name.Span, "ALTER VIEW", found.FullName().Quoted()))
	case node.Kind == ast.TableObject && found.Object.Kind == catalog.View && found.Temp == nil && x.renamesByV1(&found):
		x.b.Report(bind.Running, node.Name.Span, cond.UseAlterView.New(node.Name.Span, "ALTER TABLE", found.FullName().Quoted()))
	case found.Temp != nil && (len(node.Name.Parts) <= 1 || found.TempKey.Kind == state.GlobalView):
		x.renameTemp(node, &found, to)
	case found.Temp != nil:
		// Spark seeks a qualified source in a real schema after all.
		if address, err := x.env().Locate(node.Name.Parts); err != nil {
			x.b.Report(bind.Running, node.Name.Span, err)
		} else {
			x.b.Report(bind.Running, node.Name.Span, cond.SchemaNotFound.New(node.Name.Span, address.Parent().Full().Quoted()))
		}
	default:
		x.renameStored(node, &found, to)
	}
}

// renamesByV1 reports whether spark_catalog's own, stricter command renames an object.
func (x executor) renamesByV1(found *lookup.Result) bool {
	return !x.State.Dialect.NoV1Commands && (found.Temp != nil || bind.IsFileTable(found.Store, x.State.Dialect.Format(found.Object.Provider)))
}

func (x executor) renameTemp(node *ast.Rename, found *lookup.Result, to path.Name) {
	lifetime, schema := ast.Temporary, x.State.Current[1:]
	if found.TempKey.Kind == state.GlobalView {
		lifetime, schema = ast.GlobalTemporary, found.Object.Name.Parent()
	}
	if len(to) > 1 && !to.Parent().EqualFold(schema) {
		x.b.Report(bind.Running, node.To.Span, cond.RenameAcrossSchemas.New(node.To.Span, schema.String(), to.Parent().String()))
		return
	}
	x.change(func(s *state.State) { s.RemoveTemp(found.TempKey) })
	x.b = x.b.Begin(x.State)
	renamed := &ast.Create{Name: ast.Name{Span: node.To.Span, Parts: to[len(to)-1:]}, Lifetime: lifetime}
	if x.env().TempView(found.Object.Name.Parent().Child(to.Last())).Status == lookup.Found && !x.conditional {
		x.b.Report(bind.Running, node.To.Span, cond.RelationExists.New(node.To.Span, to.Quoted()))
		return
	}
	x.createTemp(renamed, new(*found.Object), found.Temp.Sees)
}

func (x executor) renameStored(node *ast.Rename, found *lookup.Result, to path.Name) {
	store, at, schema := found.Store, node.To.Span, found.Object.Name.Parent()
	if len(to) > 2 && x.State.Store(to[0]) == store {
		to = to[1:]
	}
	if len(to) == 1 {
		to = schema.Child(to[0])
	}
	address := x.env().At(store, to)
	if store.IsSession() && !address.Key.Parent().EqualFold(schema) {
		x.b.Report(bind.Running, at, cond.RenameAcrossSchemas.New(at, schema.String(), address.Key.Parent().String()))
		return
	}
	x.create(&ast.Create{Name: node.To}, address, new(*found.Object), func(*catalog.Object) *sqlerr.Error {
		return cond.RelationExists.New(at, address.Key.Quoted())
	})
	x.noteDrop(model.Kind(found.Object.Kind), found.Target)
	x.change(func(s *state.State) { s.Remove(store, catalog.Relations, found.Object.Name) })
}
