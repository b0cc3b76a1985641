package resolve

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

// copier makes deep copies of what passes between a session and its caller, so that
// neither can alter the other's. What the original shares, the copy shares too.
type copier struct {
	// text is applied to each string, since only a session may hold the marker of an unset variable.
	text func(string) string
	// parts is room for names.
	parts   []string
	objects map[*catalog.Object]*catalog.Object
	types   map[*catalog.Type]*catalog.Type
}

func (c *copier) name(name path.Name) path.Name {
	if name == nil {
		return nil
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

func (c *copier) names(names []path.Name) []path.Name {
	if names == nil {
		return nil
	}
	copied := make([]path.Name, len(names))
	for i, name := range names {
		copied[i] = c.name(name)
	}
	return copied
}

func (c *copier) definition(d Definition) Definition {
	return Definition{Catalog: c.text(d.Catalog), Object: c.object(d.Object)}
}

func (c *copier) object(object *catalog.Object) *catalog.Object {
	if object == nil || c.objects[object] != nil {
		return c.objects[object]
	}
	o := *object
	o.Name, o.Columns, o.PartitionColumns = c.name(o.Name), c.columns(o.Columns), c.name(o.PartitionColumns)
	o.Provider, o.Properties = c.text(o.Provider), c.properties(o.Properties)
	if s := o.Signature; s != nil {
		o.Signature = &catalog.Signature{Params: c.columns(s.Params), Returns: c.dataType(s.Returns)}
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

func (c *copier) body(b catalog.Body) *catalog.Body {
	b.SQL, b.Path, b.Conf = c.text(b.SQL), c.names(b.Path), c.properties(b.Conf)
	b.Catalog, b.Namespace, b.QueryColumns = c.text(b.Catalog), c.name(b.Namespace), c.name(b.QueryColumns)
	return &b
}

func (c *copier) properties(properties map[string]string) map[string]string {
	if properties == nil {
		return nil
	}
	copied := make(map[string]string, len(properties))
	for key, value := range properties {
		copied[c.text(key)] = c.text(value)
	}
	return copied
}

func (c *copier) columns(columns []catalog.Column) []catalog.Column {
	if columns == nil {
		return nil
	}
	copied := make([]catalog.Column, len(columns))
	for i, column := range columns {
		column.Name, column.Type = c.text(column.Name), c.dataType(column.Type)
		copied[i] = column
	}
	return copied
}

func (c *copier) dataType(t *catalog.Type) *catalog.Type {
	if t == nil || c.types[t] != nil {
		return c.types[t]
	}
	copied := *t
	copied.Name, copied.Fields = c.text(t.Name), c.columns(t.Fields)
	copied.Key, copied.Elem = c.dataType(t.Key), c.dataType(t.Elem)
	if c.types == nil {
		c.types = map[*catalog.Type]*catalog.Type{}
	}
	c.types[t] = &copied
	return &copied
}
