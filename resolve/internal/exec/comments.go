package exec

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// keepsComments is false for SQL under review: no name depends on a comment,
// and a file that only writes one must not pass for one that defines the object.
func (x executor) keepsComments() bool { return x.State.Mode != model.Review }

func (x executor) commentOnSchema(at lookup.Address, text string) {
	schema, _ := x.env().Load(catalog.Namespaces, at)
	// To define a schema is to say that all it holds is known.
	isKnown := x.State.Mode == model.Replay || at.Store.Knows(at.Key)
	if schema != nil && isKnown && x.keepsComments() {
		changed := *schema
		changed.Comment = text
		x.define(at.Store, &changed)
	}
}

func (x executor) commentOnRelation(found *lookup.Result, comments []ast.Comment) {
	if !x.keepsComments() {
		return
	}
	changed := *found.Object
	for _, comment := range comments {
		if comment.Column == nil {
			changed.Comment = comment.Text
		} else {
			changed.Columns = x.withComment(changed.Columns, comment.Column, comment.Text)
		}
	}
	x.alter(found, &changed)
}

// withComment returns the fields with a new comment on the one that a name leads to, if any.
func (x executor) withComment(fields []catalog.Column, name path.Name, text string) []catalog.Column {
	fields = slices.Clone(fields)
	switch i := slices.IndexFunc(fields, func(c catalog.Column) bool { return x.settings().Same(c.Name, name[0]) }); {
	case i < 0:
	case len(name) == 1:
		fields[i].Comment = text
	case fields[i].Type != nil:
		nested := *fields[i].Type
		nested.Fields = x.withComment(nested.Fields, name[1:], text)
		fields[i].Type = &nested
	}
	return fields
}
