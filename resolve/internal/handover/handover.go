// Package handover copies what passes between a session and its caller, so that
// neither can alter the other's. Only a session may hold the hole of an unset
// variable, so outside it the hole is written as the reference.
package handover

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// Copier makes deep copies. Copies of one object or type share their memory.
type Copier struct {
	text func(string) string
	// ofValues says that types are those of values, and not of declarations.
	ofValues bool
	// parts is room for names.
	parts   []string
	objects map[*catalog.Object]*catalog.Object
	// scalars holds the first few types that have no parts, by value, and types the others, by their originals.
	scalars []*catalog.Type
	types   map[*catalog.Type]*catalog.Type
}

// fewScalars is how many are quicker to search than to hash.
const fewScalars = 32

// Out returns a Copier for what leaves a session.
func Out() Copier { return Copier{text: subst.Restore} }

// OutValues returns a Copier for the types of what a query gives.
func OutValues() Copier { return Copier{text: subst.Restore, ofValues: true} }

// In returns a Copier for what enters a session.
func In() Copier { return Copier{text: subst.Holed} }

// Reserve makes room for names of so many parts in all.
func (c *Copier) Reserve(parts int) { c.parts = make([]string, parts) }

// Name copies a name, or any list of strings.
func (c *Copier) Name(name path.Name) path.Name {
	if len(name) == 0 {
		return name[:0:0]
	}
	if len(name) > len(c.parts) {
		c.parts = make([]string, len(name))
	}
	copied := c.parts[:len(name):len(name)]
	c.parts = c.parts[len(name):]
	for i, part := range name {
		copied[i] = c.text(part)
	}
	return copied
}

// Names copies a list of names.
func (c *Copier) Names(names []path.Name) []path.Name {
	if names == nil {
		return nil
	}
	copied := make([]path.Name, len(names))
	for i, name := range names {
		copied[i] = c.Name(name)
	}
	return copied
}

// Definition copies a definition.
func (c *Copier) Definition(d model.Definition) model.Definition {
	return model.Definition{Catalog: c.text(d.Catalog), Object: c.Object(d.Object)}
}

// Object copies an object, which may be nil.
func (c *Copier) Object(object *catalog.Object) *catalog.Object {
	if object == nil || c.objects[object] != nil {
		return c.objects[object]
	}
	o := *object
	o.Name, o.Columns, o.PartitionColumns = c.Name(o.Name), c.columns(o.Columns), c.Name(o.PartitionColumns)
	o.Comment, o.Provider, o.Properties = c.text(o.Comment), c.text(o.Provider), c.properties(o.Properties)
	if s := o.Signature; s != nil {
		o.Signature = &catalog.Signature{Params: c.columns(s.Params), Returns: c.Type(s.Returns)}
	}
	if o.Body != nil {
		o.Body = c.body(*o.Body)
	}
	if c.objects == nil {
		c.objects = map[*catalog.Object]*catalog.Object{}
	}
	c.objects[object] = &o
	return &o
}

func (c *Copier) body(b catalog.Body) *catalog.Body {
	b.SQL, b.Path, b.Conf = c.text(b.SQL), c.Names(b.Path), c.properties(b.Conf)
	b.Catalog, b.Namespace, b.QueryColumns = c.text(b.Catalog), c.Name(b.Namespace), c.Name(b.QueryColumns)
	return &b
}

func (c *Copier) properties(properties map[string]string) map[string]string {
	if properties == nil {
		return nil
	}
	copied := make(map[string]string, len(properties))
	for key, value := range properties {
		copied[c.text(key)] = c.text(value)
	}
	return copied
}

func (c *Copier) columns(columns []catalog.Column) []catalog.Column {
	if columns == nil {
		return nil
	}
	copied := make([]catalog.Column, len(columns))
	for i, column := range columns {
		column.Name, column.Type = c.text(column.Name), c.Type(column.Type)
		column.Default, column.Comment = c.text(column.Default), c.text(column.Comment)
		copied[i] = column
	}
	return copied
}

// Type copies a type, which may be nil.
func (c *Copier) Type(t *catalog.Type) *catalog.Type {
	if t == nil {
		return nil
	}
	isScalar := t.Fields == nil && t.Key == nil && t.Elem == nil
	for _, scalar := range c.scalars {
		if isScalar && scalar.Name == t.Name && scalar.TypeParams == t.TypeParams {
			return scalar
		}
	}
	if c.types[t] != nil {
		return c.types[t]
	}
	copied := *t
	copied.Collation = c.text(t.Collation)
	copied.Name, copied.Fields = c.text(t.Name), c.columns(t.Fields)
	copied.Key, copied.Elem = c.Type(t.Key), c.Type(t.Elem)
	if c.ofValues {
		dropDeclaredParams(&copied)
	}
	if isScalar && len(c.scalars) < fewScalars {
		c.scalars = append(c.scalars, &copied)
		return &copied
	}
	if c.types == nil {
		c.types = map[*catalog.Type]*catalog.Type{}
	}
	c.types[t] = &copied
	return &copied
}

// dropDeclaredParams leaves what is certain of a value's type. Spark keeps no length, and collations are not followed.
func dropDeclaredParams(t *catalog.Type) {
	const defaultPrecision = 6
	switch t.Name {
	case "char", "varchar", "string":
		t.Name, t.TypeParams = "string", catalog.TypeParams{}
	case "timestamp", "timestamp_ntz":
		if t.Size == defaultPrecision {
			t.TypeParams = catalog.TypeParams{}
		}
	}
}
