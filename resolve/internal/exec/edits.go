package exec

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

func (x executor) noteDrop(kind model.Kind, fullName path.Name) {
	x.Edits = append(x.Edits, model.Edit{Kind: kind, Name: fullName, Drops: true})
}

// noteEdit records an edit of the relation that a name led to, unless that is temporary or has no known place.
func (x executor) noteEdit(found *lookup.Result, ref *ast.Name, edit model.Edit) {
	edit.Kind, edit.Name = model.Table, found.Target
	switch {
	case found.Temp != nil, found.Reason == model.DynamicName:
		return
	case found.Status == lookup.Found:
		edit.Kind = model.Kind(found.Object.Kind)
	case found.Status != lookup.Unknown || ref.Parts == nil:
		return
	case found.Target != nil:
		edit.Kind = model.File
	default:
		address, err := x.env().Locate(ref.Parts)
		if err != nil {
			return
		}
		edit.Name = address.Full()
	}
	x.Edits = append(x.Edits, edit)
}

// noteColumnEdits records what ALTER TABLE does to a table whose columns are not known.
func (x executor) noteColumnEdits(found *lookup.Result, node *ast.AlterColumns) {
	for _, change := range node.Changes {
		column, newName := change.Column.Parts, change.Def.Name.Text
		isRenamed := node.Action != ast.AddColumns && newName != "" && !x.settings().Same(newName, column.Last())
		switch {
		case node.Action == ast.ReplaceColumns || len(column) != 1:
			x.noteEdit(found, &node.Name, model.Edit{})
		case node.Action == ast.DropColumns:
			x.noteEdit(found, &node.Name, model.Edit{Column: column[0], Drops: true})
		case isRenamed:
			x.noteEdit(found, &node.Name, model.Edit{Column: column[0], Drops: true})
			x.noteEdit(found, &node.Name, model.Edit{Column: newName})
		case node.Action == ast.AddColumns || change.First || change.After.Text != "" || change.Def.Type != nil && change.Def.Type.Fields != nil:
			x.noteEdit(found, &node.Name, model.Edit{Column: column[0]})
		}
	}
}

// noteRenameOfUnknown records both names of a relation that nothing describes.
func (x executor) noteRenameOfUnknown(found *lookup.Result, node *ast.Rename, to path.Name) {
	first := len(x.Edits)
	x.noteEdit(found, &node.Name, model.Edit{Drops: true})
	if len(x.Edits) == first || len(to) == 0 {
		return
	}
	// The parts that the new name leaves out stay as they are (rule D9).
	from := x.Edits[first].Name
	kept := from[:max(len(from)-len(to), 0)]
	x.Edits = append(x.Edits, model.Edit{Kind: model.Table, Name: slices.Concat(kept, to)})
}
