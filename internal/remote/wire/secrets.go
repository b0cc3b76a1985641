package wire

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/secret"
)

// WithoutSecrets returns a copy of an object that may be shown, stored and served.
func WithoutSecrets(o *catalog.Object) *catalog.Object {
	cleaned := *o
	cleaned.Properties = secret.Without(o.Properties)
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
	if o.Signature != nil {
		cleaned.Signature = &catalog.Signature{Params: slices.Clone(o.Signature.Params), Returns: o.Signature.Returns}
		for i, param := range o.Signature.Params {
			cleaned.Signature.Params[i].Default = secret.FindIn(param.Default).Shown().Text
		}
	}
	if slices.ContainsFunc(o.Columns, func(c catalog.Column) bool { return inBody.MayName(c.Name) }) {
		cleaned.Columns = slices.Clone(o.Columns)
		for i, column := range cleaned.Columns {
			cleaned.Columns[i].Name = inBody.MaskName(column.Name)
		}
	}
	return &cleaned
}
