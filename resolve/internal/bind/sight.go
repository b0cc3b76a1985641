package bind

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// sight gathers what could stand in place of the cursor.
type sight model.Sight

// Sight returns what was seen at the cursor, or nil if no name that was bound ends with it.
func (b Binder) Sight() *model.Sight { return b.frame.work.sight }

func (b Binder) isAtCursor(name path.Name) bool {
	cursor := b.frame.work.Cursor
	return cursor != "" && name.Last() == cursor
}

// look returns the sight for a name, or nil unless the name is at the cursor.
func (b Binder) look(kind model.Kind, role model.Role, name path.Name) *sight {
	if !b.isAtCursor(name) {
		return nil
	}
	w := b.frame.work
	if w.sight == nil {
		w.sight = &model.Sight{Kind: kind, Role: role, Qualifier: slices.Clone(name.Parent())}
	}
	return (*sight)(w.sight)
}

func (s *sight) add(kind model.Kind, name string) {
	s.Names = append(s.Names, model.Visible{Kind: kind, Name: name})
}

func (s *sight) addFields(t *catalog.Type) {
	if isType(t, "array") {
		t = t.Elem
	}
	for i := 0; t != nil && i < len(t.Fields); i++ {
		s.add(model.Column, t.Fields[i].Name)
	}
}

// seeScope records all that a name in an expression could go on to be.
func (b Binder) seeScope(name path.Name, in *scope) {
	s := b.look(model.Column, model.Read, name)
	if s == nil {
		return
	}
	s.IsExpression = true
	for l := in.lambda; l != nil; l = l.parent {
		b.seeValues(s, model.Parameter, l.params...)
	}
	for _, from := range []*scope{in, in.outer} {
		for r := inputOf(from); r != nil; r = r.below {
			b.seeRelation(s, r)
			if from.clause < having {
				break // Only the later clauses see below their input.
			}
		}
	}
	b.seeRelation(s, &relation{columns: in.aliases})
	b.seeVariables(s)
}

func inputOf(s *scope) *relation {
	if s == nil {
		return nil
	}
	return s.input
}

// seeColumns records that a name could be one of a relation's columns, and nothing else.
func (b Binder) seeColumns(name path.Name, r *relation) {
	if s := b.look(model.Column, model.Read, name); s != nil {
		b.seeRelation(s, &relation{columns: r.columns})
		s.Names = slices.DeleteFunc(s.Names, func(v model.Visible) bool { return v.Kind != model.Column })
	}
}

// SeeColumnsOf is for a command that names a column of a table.
func (b Binder) SeeColumnsOf(table *catalog.Object, name path.Name) {
	if b.isAtCursor(name) {
		b.seeColumns(name, b.relationOf(nil, nil, table.Columns))
	}
}

func (b Binder) seeRelation(s *sight, r *relation) {
	for _, c := range r.columns {
		switch {
		case c.madeUp:
		case len(s.Qualifier) == 0:
			s.add(model.Column, c.name)
			if table := c.relationName(); len(table) > 0 {
				s.add(model.Table, table.Last())
			}
		case c.answersTo(s.Qualifier, b.settings()):
			s.add(model.Column, c.name)
		}
	}
	for _, c := range r.hidden {
		if c.qualifiedOnly && len(s.Qualifier) > 0 && c.answersTo(s.Qualifier, b.settings()) {
			s.add(model.Column, c.name)
		}
	}
	if m := r.find(s.Qualifier, b.settings()); m.column != nil {
		t, _ := b.fieldPath(m.column.typ, m.fields)
		s.addFields(t)
	}
}

// seeValues records some parameters or variables, or the fields of the one that qualifies the cursor.
func (b Binder) seeValues(s *sight, kind model.Kind, values ...catalog.Column) {
	for _, v := range values {
		if len(s.Qualifier) == 0 {
			s.add(kind, v.Name)
		} else if b.settings().Same(v.Name, s.Qualifier[0]) {
			t, _ := b.fieldPath(v.Type, s.Qualifier[1:])
			s.addFields(t)
		}
	}
}

func (b Binder) seeVariables(s *sight) {
	for l := b.Locals(); l != nil; l = l.Parent {
		for _, v := range l.Variables {
			b.seeValues(s, model.Parameter, catalog.Column{Name: v.Name, Type: v.Type})
		}
	}
	for _, v := range b.Env().State.Variables.All() {
		b.seeValues(s, model.Variable, catalog.Column{Name: v.Name, Type: v.Type})
	}
}

// seeObject records that a name is that of an object. Only those that no catalog lists are added.
func (b Binder) seeObject(kind model.Kind, role model.Role, name path.Name) {
	if s := b.look(kind, role, name); s != nil && kind == model.Variable {
		b.seeVariables(s)
	}
}

func (b Binder) seeCTEs(name path.Name, ctes *cte) {
	s := b.look(model.Table, model.Read, name)
	for ; s != nil && ctes != nil && len(name) == 1; ctes = ctes.next {
		s.add(model.CTE, ctes.name.Text)
	}
}

// seeKeys records that a key of USING could be any column that both sides have.
func (b Binder) seeKeys(key ast.Ident, left, right *relation) {
	s := b.look(model.Column, model.Read, path.Name{key.Text})
	if s == nil {
		return
	}
	for _, common := range b.commonColumns(left, right) {
		s.add(model.Column, common.Text)
	}
}
