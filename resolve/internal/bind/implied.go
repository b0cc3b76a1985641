package bind

import (
	"cmp"
	"slices"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// implications is what it takes to list the columns that a text reads without naming them.
// It is nil unless they were asked for.
type implications struct {
	// carriers has the first star or join key that passed on each column of a table or view.
	carriers map[*lineage]ast.Span
	// given holds the results of [Binder.keepResult].
	given []reading
}

// carry records that something other than their names passes on some columns.
func (b Binder) carry(at ast.Span, columns ...column) {
	if b.flow == nil || b.flow.implications == nil {
		return
	}
	for i := range columns {
		if _, isCarried := b.flow.carriers[columns[i].made]; !isCarried {
			b.flow.carriers[columns[i].made] = b.frame.place(at)
		}
	}
}

// keepResult records that all of what a view or function gives counts as read.
func (b Binder) keepResult(r *relation) {
	if b.flow != nil && b.flow.implications != nil {
		b.flow.given = append(b.flow.given, reading{columns: takeAll(r.columns), open: r.hasUnknown()})
	}
}

// NoteImplied adds a binding for each column of a table or view that the text takes and has no binding for.
// It goes by the readings, so a column that a star passes on counts only if something then takes it.
func (b Binder) NoteImplied() {
	if b.flow == nil || b.flow.implications == nil {
		return
	}
	named, relations := map[uint64]bool{}, map[uint64]Binding{}
	for _, own := range slices.Backward(b.Bindings) {
		switch {
		case own.Via != nil:
		case own.Kind == model.Column && own.Role == model.Read:
			named[nameDigest(own.Target)] = true
		case own.Kind == model.Table || own.Kind == model.View:
			relations[nameDigest(own.Target)] = own
		}
	}
	read, open := b.flow.readColumns()
	slices.SortFunc(read, func(a, b *lineage) int { return cmp.Or(slices.Compare(a.table, b.table), a.position-b.position) })
	for _, leaf := range read {
		b.Env().Loader.Check()
		relation := relations[nameDigest(leaf.table)]
		if target := leaf.table.Child(leaf.name); !named[nameDigest(target)] {
			b.Bindings = append(b.Bindings, Binding{
				Kind: model.Column, Role: model.Read, Status: lookup.Found, Implied: true,
				Span: cmp.Or(b.flow.carriers[leaf], relation.Span), Ref: leaf.name, Target: target, Home: relation.Home,
			})
		}
	}
	if open != nil && !slices.ContainsFunc(b.Bindings, func(own Binding) bool { return own.Kind == model.Column && own.Status == lookup.Unknown }) {
		b.Bindings = append(b.Bindings, Binding{
			Kind: model.Column, Role: model.Read, Status: lookup.Unknown, Reason: model.UnknownColumns, Implied: true,
			Span: open.at, Ref: unknownColumns,
		})
	}
}

// readColumns returns the columns of tables and views that the text takes, and the first reading that takes unknown ones.
func (f *flow) readColumns() (stored []*lineage, open *reading) {
	var roots []*lineage
	readings := slices.Concat(f.readings, f.given)
	for i, r := range readings {
		if r.construct == model.RowSource || r.construct == model.NamedColumns || r.construct == model.StructFields {
			continue
		}
		isOpen := r.open && r.construct != model.WriteEnd // There it is the target's columns that may be unknown.
		for _, c := range r.columns {
			roots, isOpen = append(roots, c.made), isOpen || c.made != nil && c.made.kind == unknownValue
		}
		if isOpen && open == nil {
			open = &readings[i]
		}
	}
	for _, leaf := range leaves(toSources, roots...) {
		if leaf.kind == tableColumn || leaf.kind == viewColumn {
			stored = append(stored, leaf)
		} else if leaf.kind == unknownValue && open == nil {
			open = &readings[0]
		}
	}
	return stored, open
}
