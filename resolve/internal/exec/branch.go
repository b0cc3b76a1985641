package exec

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// branch runs statements that may not run. What follows has to hold either way,
// so the variables that they assign and the schema that they move to become unknown.
func (x executor) branch(body []ast.Statement) {
	current := x.State.Current
	x.conditional = true
	x.assigned = new([]assignee)
	x.misplaced = cond.LocalOutsideBlock
	for _, statement := range body {
		x.guarded(statement)
	}
	for _, target := range *x.assigned {
		x.store(target, unknownValue)
	}
	if !slices.Equal(current, x.State.Current) {
		unknown := subst.Hole("schema-after-a-branch")
		catalogName := current[0]
		if catalogName != x.State.Current[0] {
			catalogName = unknown
		}
		x.State = x.State.Copy()
		x.State.Use(catalogName, path.Name{unknown})
	}
}

// remove applies an edit that takes an object away, unless it may not run.
func (x executor) remove(edit func(s *state.State)) {
	if x.conditional {
		x.mayBeGone = true
	} else {
		x.change(edit)
	}
}

// eitherOf returns what is known of an object that a branch may have redefined.
func (x executor) eitherOf(old, redefined *catalog.Object) *catalog.Object {
	if redefined.Kind.Class() != catalog.Relations || old.Columns != nil && !x.losesColumn(old, redefined) {
		return redefined
	}
	either := *redefined
	either.Columns, either.Body = nil, nil
	return &either
}

func (x executor) losesColumn(old, redefined *catalog.Object) bool {
	kept := make(map[string]bool, len(redefined.Columns))
	for _, c := range redefined.Columns {
		kept[x.settings().Fold(c.Name)] = true
	}
	return slices.ContainsFunc(old.Columns, func(c catalog.Column) bool { return !kept[x.settings().Fold(c.Name)] })
}

// forgetAssigned makes unknown the variables that a loop assigns, since a later
// round sees what an earlier one left. It goes by their bare names.
func (x executor) forgetAssigned(bodies ...[]ast.Statement) {
	for _, body := range bodies {
		for _, statement := range body {
			switch node := statement.(type) {
			case *ast.Block:
				x.forgetAssigned(node.Body)
			case *ast.Control:
				x.forgetAssigned(node.Branches...)
			case *ast.For:
				x.forgetAssigned(node.Body)
			case *ast.SetVariables:
				x.forget(node.Targets)
			case *ast.Execute:
				x.forget(node.Into)
			case *ast.Cursor:
				x.forget(node.Into)
			}
		}
	}
}

func (x executor) forget(targets []ast.Name) {
	for _, target := range targets {
		if variable, isLocal := x.variableCalled(x.settings().Fold(target.Parts.Last())); variable != nil && variable.Value != unknownValue {
			x.store(assignee{variable, isLocal}, unknownValue)
		}
	}
}

func (x executor) variableCalled(name string) (variable *state.Variable, isLocal bool) {
	for block := x.b.Locals(); block != nil; block = block.Parent {
		if variable := block.Variables[name]; variable != nil {
			return variable, true
		}
	}
	variable, _ = x.State.Variables.Get(name)
	return variable, false
}
