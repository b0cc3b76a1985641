// Package wire is the JSON form of a catalog's contents, which snapshots and
// the connector service share. Within a version, fields are only ever added.
package wire

import (
	"fmt"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

// Object is a [catalog.Object].
type Object struct {
	Kind             catalog.Kind      `json:"kind"`
	Name             path.Name         `json:"name"`
	Comment          string            `json:"comment,omitempty"`
	Provider         string            `json:"provider,omitempty"`
	Columns          []Column          `json:"columns,omitzero"`
	PartitionColumns []string          `json:"partition_columns,omitempty"`
	Signature        *Signature        `json:"signature,omitempty"`
	Body             *Body             `json:"body,omitempty"`
	Properties       map[string]string `json:"properties,omitempty"`
}

// Column is a [catalog.Column].
type Column struct {
	Name string `json:"name"`
	Type
	NotNull    bool   `json:"not_null,omitempty"`
	HasDefault bool   `json:"has_default,omitempty"`
	Default    string `json:"default,omitempty"`
	Comment    string `json:"comment,omitempty"`
}

// Type is a [catalog.Type], and unknown if it has no name.
type Type struct {
	TypeName string   `json:"type,omitempty"`
	Fields   []Column `json:"fields,omitzero"`
	Key      *Type    `json:"key,omitempty"`
	Element  *Type    `json:"element,omitempty"`
}

// Signature is a [catalog.Signature].
type Signature struct {
	Params  []Column `json:"params,omitzero"`
	Returns *Type    `json:"returns,omitempty"`
}

// Body is a [catalog.Body].
type Body struct {
	SQL          string            `json:"sql"`
	Path         []path.Name       `json:"path,omitzero"`
	Catalog      string            `json:"catalog,omitempty"`
	Namespace    path.Name         `json:"namespace,omitempty"`
	QueryColumns []string          `json:"query_columns,omitzero"`
	Evolves      bool              `json:"evolves,omitempty"`
	Conf         map[string]string `json:"conf,omitempty"`
}

// maxTypes bounds one object, since types that share parts can be exponentially large when written out.
const maxTypes = 1 << 20

// FromObject returns the JSON form of an object, without secrets.
func FromObject(o *catalog.Object) *Object {
	o = WithoutSecrets(o)
	budget := encoder(maxTypes)
	w := &Object{
		Kind: o.Kind, Name: o.Name, Comment: o.Comment, Provider: o.Provider, Columns: budget.columns(o.Columns),
		PartitionColumns: o.PartitionColumns, Properties: o.Properties,
	}
	if s := o.Signature; s != nil {
		w.Signature = &Signature{Params: budget.columns(s.Params), Returns: budget.typ(s.Returns)}
	}
	if b := o.Body; b != nil {
		w.Body = &Body{b.SQL, b.Path, b.Catalog, b.Namespace, b.QueryColumns, b.Evolves, b.Conf}
	}
	return w
}

// encoder counts the types that may still be written; the rest become unknown.
type encoder int

func (e *encoder) columns(columns []catalog.Column) []Column {
	if columns == nil {
		return nil
	}
	out := make([]Column, len(columns))
	for i, c := range columns {
		out[i] = Column{Name: c.Name, NotNull: c.NotNull, HasDefault: c.HasDefault, Default: c.Default, Comment: c.Comment}
		if t := e.typ(c.Type); t != nil {
			out[i].Type = *t
		}
	}
	return out
}

func (e *encoder) typ(t *catalog.Type) *Type {
	*e--
	if t == nil || *e < 0 {
		return nil
	}
	name := t.Name
	if t.TypeParams != (catalog.TypeParams{}) {
		name = t.String()
	}
	return &Type{name, e.columns(t.Fields), e.typ(t.Key), e.typ(t.Elem)}
}

// Check returns an error unless the object has a kind and a name.
func (w *Object) Check() error {
	if len(w.Name) == 0 {
		return fmt.Errorf("an object of kind %q has no name", w.Kind)
	}
	if w.Kind != catalog.Namespace && w.Kind.Class() == catalog.Namespaces {
		return fmt.Errorf("%q is not a kind of object", w.Kind)
	}
	return nil
}

// Object returns the object that w stands for.
func (w *Object) Object() (*catalog.Object, error) {
	if err := w.Check(); err != nil {
		return nil, err
	}
	o := &catalog.Object{
		Kind: w.Kind, Name: w.Name, Comment: w.Comment, Provider: w.Provider, Columns: decodeColumns(w.Columns),
		PartitionColumns: w.PartitionColumns, Properties: w.Properties,
	}
	if s := w.Signature; s != nil {
		o.Signature = &catalog.Signature{Params: decodeColumns(s.Params), Returns: s.Returns.decode()}
	}
	if b := w.Body; b != nil {
		if slices.ContainsFunc(b.Path, func(entry path.Name) bool { return len(entry) == 0 }) {
			return nil, fmt.Errorf("the path of %s has an empty entry", w.Name)
		}
		if b.QueryColumns != nil && len(b.QueryColumns) != len(w.Columns) {
			return nil, fmt.Errorf("%s has %d query_columns for %d columns", w.Name, len(b.QueryColumns), len(w.Columns))
		}
		o.Body = &catalog.Body{
			SQL: b.SQL, Path: b.Path, Catalog: b.Catalog, Namespace: b.Namespace,
			QueryColumns: b.QueryColumns, Evolves: b.Evolves, Conf: b.Conf,
		}
	}
	return o, nil
}

func decodeColumns(columns []Column) []catalog.Column {
	if columns == nil {
		return nil
	}
	out := make([]catalog.Column, len(columns))
	for i, c := range columns {
		out[i] = catalog.Column{Name: c.Name, Type: c.decode(), NotNull: c.NotNull, HasDefault: c.HasDefault, Default: c.Default, Comment: c.Comment}
	}
	return out
}

func (t *Type) decode() *catalog.Type {
	if t == nil || t.TypeName == "" {
		return nil
	}
	decoded := catalog.ScalarType(t.TypeName)
	decoded.Fields, decoded.Key, decoded.Elem = decodeColumns(t.Fields), t.Key.decode(), t.Element.decode()
	return decoded
}
