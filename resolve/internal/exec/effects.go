package exec

import "sqlpath.example/sqlpath.git/internal/sql/ast"

// noteEffects records what a statement sets out to do, whether or not its names resolve.
func (x executor) noteEffects(statement ast.Statement) {
	e := &x.Effects
	if create, ok := statement.(interface{ Creation() *ast.Create }); ok {
		e.Replaces = e.Replaces || create.Creation().OrReplace
		e.OnlyIfAbsent = e.OnlyIfAbsent || create.Creation().IfNotExists
	}
	switch node := statement.(type) {
	case *ast.CreateTable:
		e.MustExist = e.MustExist || node.MustExist
	case *ast.Declare:
		e.Replaces = e.Replaces || node.OrReplace
	case *ast.ManageCatalog:
		e.OnlyIfAbsent = e.OnlyIfAbsent || node.Action == ast.CreateCatalog && node.Tolerant
	case *ast.SetPath:
		e.SetsPath = true
	}
	e.Drops = e.Drops || drops(statement)
	e.RunsOutsideCode = e.RunsOutsideCode || bringsOutsideCode(statement)
}

func drops(statement ast.Statement) bool {
	switch node := statement.(type) {
	case *ast.Rename:
		return true
	case *ast.AlterColumns:
		return node.Action != ast.AddColumns && node.Action != ast.ChangeColumns
	case *ast.ManageCatalog:
		return node.Action == ast.DropCatalog || node.Action == ast.RenameCatalog
	}
	return statement.Head().Verb == "DROP"
}

// bringsOutsideCode leaves calls of functions to the binder.
func bringsOutsideCode(statement ast.Statement) bool {
	switch node := statement.(type) {
	case *ast.CreateFunction:
		return node.Expr == nil && node.Query == nil
	case *ast.CallProcedure:
		return true
	}
	return statement.Head().Verb == "ADD"
}
