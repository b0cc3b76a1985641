package bind

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// maxFields bounds the fields of one reading: a type that shares its parts can have exponentially many.
const maxFields = 10_000

// fieldPairs lists which field of one struct lands in which of another, as Spark pairs them by position.
type fieldPairs []taken

func (pairs *fieldPairs) add(name string, from, to *catalog.Type) {
	if from == nil || to == nil {
		return
	}
	pairs.add(name, from.Elem, to.Elem)
	for i := 0; i < min(len(from.Fields), len(to.Fields)) && len(*pairs) < maxFields; i++ {
		source, target := from.Fields[i], to.Fields[i]
		field := name + "." + target.Name
		*pairs = append(*pairs, taken{name: field, digest: mix(0, source.Name)})
		pairs.add(field, source.Type, target.Type)
	}
}

func (b Binder) readFields(at ast.Span, pairs fieldPairs, open bool) {
	b.read(at, reading{construct: model.StructFields, columns: pairs, open: open})
}

// readResultFields records the fields of a result's structs.
func (b Binder) readResultFields(out Output) {
	var fields fieldPairs
	for _, c := range out.Columns {
		fields.add(c.Name, c.Type, c.Type)
	}
	b.readFields(out.at, fields, out.Columns == nil || slices.ContainsFunc(out.taken, taken.isPartial))
}

// readWrittenFields records how the structs among some values, which are named like their columns, land in a table.
func (b Binder) readWrittenFields(at ast.Span, t *target, values *relation) {
	var pairs fieldPairs
	for _, stored := range t.columns {
		if stored.Type == nil || stored.Type.Fields == nil && stored.Type.Elem == nil {
			continue
		}
		if m := values.findVisible([]string{stored.Name}, b.settings()); m.column != nil {
			pairs.add(stored.Name, m.column.typ, stored.Type)
		}
	}
	b.readFields(at, pairs, t.columns == nil)
}

// readBranchFields records how the structs of a set operation's branch land in those of the first.
func (b Binder) readBranchFields(at ast.Span, first, branch *relation) {
	var pairs fieldPairs
	for i := range min(len(first.columns), len(branch.columns)) {
		pairs.add(first.columns[i].name, branch.columns[i].typ, first.columns[i].typ)
	}
	b.readFields(at, pairs, first.hasUnknown() || branch.hasUnknown())
}

// readCast records how the fields of a struct land in the type that it is cast to.
func (b Binder) readCast(at ast.Span, from, to *catalog.Type) {
	if b.flow != nil && to != nil && (to.Fields != nil || to.Elem != nil) {
		var pairs fieldPairs
		pairs.add("value", from, to)
		b.readFields(at, pairs, from == nil)
	}
}
