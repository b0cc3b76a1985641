package exec

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/resolve/internal/bind"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// findTarget finds the table or view that a statement is about, and reports whether there is one.
func (x executor) findTarget(p *lookup.Policy, role model.Role, ref *ast.Name, tolerant bool) (lookup.Result, bool) {
	name, ok := x.b.Name(model.Table, role, ref)
	if !ok {
		return lookup.Result{Status: lookup.Unknown}, false
	}
	found := x.b.FindRelation(p, role, ref, name, tolerant)
	return found, found.Status == lookup.Found
}

// findOfKind is findTarget for a statement that takes only a table, or only a view.
// Either says that the statement exists for both kinds, so that the error can point to the other.
func (x executor) findOfKind(kind ast.ObjectKind, role model.Role, ref *ast.Name, operation string, either bool) (lookup.Result, bool) {
	if kind == ast.ViewObject && !x.checkHoldsViews(role, ref) {
		return lookup.Result{Status: lookup.Failed}, false
	}
	found, ok := x.findTarget(lookup.Target, role, ref, false)
	if !ok {
		return found, false
	}
	var wrong, alternative *fault.Condition
	switch isView := found.Object.Kind == catalog.View; {
	case kind == ast.TableObject && isView && !x.State.Dialect.AlterTableTakesViews:
		wrong, alternative = cond.ExpectTable, cond.UseAlterView
	case kind == ast.ViewObject && !isView:
		wrong, alternative = cond.ExpectView, cond.UseAlterTable
	default:
		return found, true
	}
	if either {
		wrong = alternative
	}
	x.b.Report(bind.Loading, ref.Span, wrong.New(ref.Span, operation, found.FullName().Quoted()))
	return found, false
}

// checkHoldsViews reports a view that is sought in a catalog without views, and returns false if it did.
func (x executor) checkHoldsViews(role model.Role, ref *ast.Name) bool {
	if ref.Parts == nil || x.env().TempView(ref.Parts).Status == lookup.Found {
		return true
	}
	address, err := x.env().Locate(ref.Parts)
	if err != nil || address.Store.Traits.Views {
		return true
	}
	x.reportTarget(bind.Loading, model.View, role, ref, cond.NoViews.New(ref.Span, address.Store.Name))
	return false
}

// alter replaces a table or view that was found with a changed copy.
func (x executor) alter(found *lookup.Result, changed *catalog.Object) {
	switch {
	case x.failed():
	case found.Temp == nil:
		x.define(found.Store, changed)
	default:
		temp := *found.Temp
		temp.Object = changed
		x.change(func(s *state.State) { s.SetTemp(found.TempKey, &temp) })
	}
}

func (x executor) alterProperties(node *ast.AlterProperties) {
	operation := "ALTER TABLE ... "
	if node.Kind == ast.ViewObject {
		operation = "ALTER VIEW ... "
	}
	if node.Unset != nil {
		operation += "UN"
	}
	found, ok := x.findOfKind(node.Kind, model.Write, &node.Name, operation+"SET TBLPROPERTIES", true)
	if !ok {
		return
	}
	changed := *found.Object
	setProperties(&changed, node.Set)
	for _, key := range node.Unset {
		delete(changed.Properties, key)
		if key == commentProperty {
			changed.Comment = ""
		}
	}
	x.alter(&found, &changed)
}
