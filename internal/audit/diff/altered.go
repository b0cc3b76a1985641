package diff

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// altered returns a change for each reference to a relation that the migration alters and nothing describes.
// Its columns are unchecked on both sides, so only one that is named and can come from nowhere else is known to break.
func altered(sides *workspace.Sides, after *resolve.Result) (changes []Change) {
	if len(sides.Altered) == 0 {
		return nil
	}
	for i := range after.Bindings {
		b := &after.Bindings[i]
		edits := editsOf(sides.Altered, b)
		if edits == nil {
			continue
		}
		table := edits[0].Name
		broken := brokenColumns(after, b, edits)
		changes = append(changes, broken...)
		if broken == nil {
			changes = append(changes, Change{
				Kind: b.Kind, Ref: b.Ref, Span: b.Span, Via: b.Via, Effect: Uncertain, When: Now, Doubt: UndescribedTable,
				Cause: "the migration alters " + table.String() + ", and nothing tells its columns",
			})
		}
	}
	return changes
}

func editsOf(all map[string][]resolve.Edit, b *resolve.Binding) []resolve.Edit {
	if !isRelation(b) || b.Role == resolve.Create || b.Role == resolve.Drop || b.Object != nil && b.Object.Columns != nil {
		return nil
	}
	if b.Target != nil {
		return all[workspace.NameKey(b.Target)]
	}
	for _, c := range audit.Possible(b) {
		if edits := all[workspace.NameKey(c.Name)]; edits != nil {
			return edits
		}
	}
	return nil
}

func isRelation(b *resolve.Binding) bool {
	return b.Kind == resolve.Table || b.Kind == resolve.View || b.Kind == resolve.File
}

// brokenColumns returns the references to a column that the edits drop, if the statement reads that one relation alone.
func brokenColumns(result *resolve.Result, relation *resolve.Binding, edits []resolve.Edit) (changes []Change) {
	isOther := func(b resolve.Binding) bool {
		return isRelation(&b) && (b.Role == resolve.Read || b.Role == resolve.Write && result.Kind != resolve.Insert) && b.Span != relation.Span
	}
	if len(relation.Via) > 0 || len(audit.Possible(relation)) > 1 || slices.ContainsFunc(result.Bindings, isOther) {
		return nil
	}
	for _, b := range result.Bindings {
		if b.Kind != resolve.Column || b.Status != resolve.Unchecked || len(b.Parts) != 1 {
			continue
		}
		if column := droppedColumn(edits, b.Written().Last()); column != nil {
			changes = append(changes, Change{
				Kind: b.Kind, Ref: b.Ref, Span: b.Span, Before: column, Effect: Broken, When: Now, Message: "the migration drops or renames it",
			})
		}
	}
	return changes
}

// droppedColumn returns the full name of a column if the last edit that may bear on it drops it, or else nil.
func droppedColumn(edits []resolve.Edit, name string) path.Name {
	for _, edit := range slices.Backward(edits) {
		switch {
		case edit.Column != "" && !strings.EqualFold(edit.Column, name):
		case edit.Drops && edit.Column != "":
			return edit.Name.Child(edit.Column)
		default:
			return nil
		}
	}
	return nil
}
