package bind

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// changesOf binds the table that Delta's table_changes takes as a string.
func (b Binder) changesOf(function path.Name, found *lookup.Result, args []ast.Expr) {
	isDeltas := found.Builtin != nil || found.Status == lookup.Unknown
	if isDeltas && len(args) > 0 && function.EqualFold(path.Name{"table_changes"}) {
		// The columns of the result are unknown, so a change of the table's is a doubt.
		table := b.tableInString(args[0], nil)
		table.unknown = append(table.unknown, nil)
		b.readRow(model.ValueList, args[0].Pos(), table)
	}
}

// createsItsTable lists those of Iceberg's procedures whose argument "table" is not there yet.
var createsItsTable = []string{"register_table", "snapshot"}

// subjectOfProcedure binds the table that one of Iceberg's procedures takes as a string.
func (b Binder) subjectOfProcedure(procedure path.Name, args []ast.Expr) {
	if !strings.EqualFold(procedure.Parent().Last(), "system") || slices.Contains(createsItsTable, strings.ToLower(procedure.Last())) {
		return
	}
	for i, arg := range args {
		if named, ok := arg.(*ast.NamedArg); ok && strings.EqualFold(named.Name.Text, "table") {
			b.tableInString(named.Value, procedure.Parent().Parent())
		} else if i == 0 {
			b.tableInString(arg, procedure.Parent().Parent())
		}
	}
}

// tableInString binds the table that a literal names. A schema in it is one of inCatalog, if that is given.
func (b Binder) tableInString(arg ast.Expr, inCatalog path.Name) *relation {
	literal, ok := arg.(*ast.Literal)
	if !ok || literal.Kind != ast.String {
		return unknownTable(nil, false)
	}
	parts, err := syntax.Name(literal.Value, b.settings().Syntax)
	if err != nil {
		return unknownTable(nil, false)
	}
	if len(parts) > 1 && b.Env().State.Store(parts[0]) == nil {
		parts = slices.Concat(inCatalog, parts)
	}
	ref := &ast.Name{Span: literal.Span, Parts: parts, Indirect: true}
	if name, ok := b.Name(model.Table, model.Read, ref); ok {
		found := b.FindRelation(lookup.Relation, model.Read, ref, name, false)
		return b.relationFor(&found, name, ref.Span)
	}
	return unknownTable(nil, false)
}
