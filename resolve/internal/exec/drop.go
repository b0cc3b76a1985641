package exec

import (
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/resolve/internal/bind"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

func (x executor) drop(node *ast.Drop) {
	switch node.Kind {
	case ast.SchemaObject:
		x.dropSchema(node)
	case ast.VariableObject:
		x.dropVariable(node)
	case ast.FunctionObject:
		x.dropFunction(node)
	case ast.ProcedureObject:
		if address, ok := x.place(model.Procedure, model.Drop, &node.Name); ok {
			x.dropRoutine(node, model.Procedure, address)
		}
	case ast.TableOrView, ast.TableObject, ast.ViewObject:
		x.dropRelation(node)
	}
}

// dropRelation takes a temporary view if there is one, else the current schema (rule D2).
func (x executor) dropRelation(node *ast.Drop) {
	kind, ref := model.Table, &node.Name
	if node.Kind == ast.ViewObject {
		kind = model.View
	}
	name, ok := x.b.Name(kind, model.Drop, ref)
	if !ok {
		return
	}
	if kind == model.View && lookup.IsBuiltinName(name) {
		x.reportTarget(bind.Loading, kind, model.Drop, ref, forbidden(model.Drop, kind, name.Last()))
		return
	}
	found := x.b.FindRelation(lookup.Target, model.Drop, ref, name, true)
	if found.Temp != nil {
		x.change(func(s *state.State) { s.RemoveTemp(found.TempKey) })
		return
	}
	x.noteEdit(&found, ref, model.Edit{Drops: true})
	address, err := x.env().Locate(name)
	switch {
	case err != nil:
	case kind == model.View && !address.Store.Traits.Views:
		x.b.Report(bind.Loading, ref.Span, cond.NoViews.New(ref.Span, address.Store.Name))
	case found.Status == lookup.Missing && !node.IfExists && !x.mayHaveRun():
		x.reportTarget(bind.Running, kind, model.Drop, ref, notFoundAt(address))
	case found.Status == lookup.Missing:
		x.noteAbsent(kind, ref, address)
	case found.Status != lookup.Found:
	case kind == model.View && found.Object.Kind == catalog.Table:
		x.b.Report(bind.Running, ref.Span, cond.WrongCommand.New(ref.Span, "DROP VIEW", "VIEW or METRIC_VIEW", strings.Join(found.FullName(), "."), "MANAGED", "DROP TABLE"))
	case kind == model.Table && found.Object.Kind == catalog.View && !x.settings().DropTableOnView:
		x.b.Report(bind.Running, ref.Span, cond.WrongCommand.New(ref.Span, "DROP TABLE", "EXTERNAL or MANAGED", strings.Join(found.FullName(), "."), "VIEW", "DROP VIEW"))
	default:
		x.change(func(s *state.State) { s.Remove(found.Store, catalog.Relations, found.Object.Name) })
	}
}
