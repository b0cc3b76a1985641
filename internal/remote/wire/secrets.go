package wire

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/secret"
)

// WithoutSecrets returns a copy of an object that may be shown, stored and served.
func WithoutSecrets(o *catalog.Object) *catalog.Object {
	cleaned := *o
	cleaned.Comment, cleaned.Properties = secret.MaskURLs(o.Comment), secret.Without(o.Properties)
	masker := columnMasker{}
	cleaned.Columns = masker.columns(o.Columns)
	if s := o.Signature; s != nil {
		cleaned.Signature = &catalog.Signature{Params: masker.columns(s.Params), Returns: masker.typ(s.Returns)}
	}
	var inBody secret.SQL
	if o.Body != nil {
		body := *o.Body
		inBody = secret.FindIn(body.SQL)
		body.SQL, body.Conf = inBody.Shown().Text, secret.Without(body.Conf)
		if slices.ContainsFunc(body.QueryColumns, inBody.MayName) {
			body.QueryColumns = nil // the masked SQL gives other names, so they match by position
		}
		cleaned.Body = &body
	}
	for i, column := range cleaned.Columns {
		if inBody.MayName(column.Name) {
			cleaned.Columns[i].Name = inBody.MaskName(column.Name)
		}
	}
	return &cleaned
}

// columnMasker copies columns, less the credentials in their comments and defaults, and in those of their fields.
// It keeps the copy of each type, since types may share their parts.
type columnMasker map[*catalog.Type]*catalog.Type

func (m columnMasker) columns(columns []catalog.Column) []catalog.Column {
	columns = slices.Clone(columns)
	for i, c := range columns {
		columns[i].Type, columns[i].Comment = m.typ(c.Type), secret.MaskURLs(c.Comment)
		if c.Default != "" {
			columns[i].Default = secret.FindIn(c.Default).Shown().Text
		}
	}
	return columns
}

func (m columnMasker) typ(t *catalog.Type) *catalog.Type {
	if t == nil || t.Fields == nil && t.Key == nil && t.Elem == nil {
		return t
	}
	if m[t] == nil {
		copied := *t
		copied.Fields, copied.Key, copied.Elem = m.columns(t.Fields), m.typ(t.Key), m.typ(t.Elem)
		m[t] = &copied
	}
	return m[t]
}
