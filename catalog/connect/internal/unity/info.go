package unity

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/sparkmeta"
	"sqlpath.example/sqlpath.git/internal/syntax"
	"sqlpath.example/sqlpath.git/path"
)

// summary is what a listing is read for.
type summary struct {
	Name      string
	TableType string `json:"table_type"`
	DataType  string `json:"data_type"`
}

func (s summary) kind(class catalog.Class) catalog.Kind {
	switch {
	case class == catalog.Namespaces:
		return catalog.Namespace
	case class == catalog.Functions && s.DataType == "TABLE_TYPE":
		return catalog.TableFunction
	case class == catalog.Functions:
		return catalog.Function
	case strings.HasSuffix(s.TableType, "VIEW"):
		return catalog.View
	}
	return catalog.Table
}

// info is a SchemaInfo, a TableInfo or a FunctionInfo.
type info struct {
	summary
	SchemaName string `json:"schema_name"`
	// Properties is an object, but a string for a function.
	Properties json.RawMessage

	Format         string `json:"data_source_format"`
	Columns        []column
	ViewDefinition string `json:"view_definition"`

	Inputs     struct{ Parameters []column } `json:"input_params"`
	Outputs    struct{ Parameters []column } `json:"return_params"`
	Returns    string                        `json:"full_data_type"`
	Language   string                        `json:"routine_body"`
	Definition string                        `json:"routine_definition"`
}

// column is a ColumnInfo or a FunctionParameterInfo.
type column struct {
	Name           string
	TypeText       string `json:"type_text"`
	TypeJSON       string `json:"type_json"`
	Position       int
	Nullable       *bool
	PartitionIndex *int   `json:"partition_index"`
	Default        string `json:"parameter_default"`
}

func (i *info) object(class catalog.Class, asked path.Name) *catalog.Object {
	o := &catalog.Object{Kind: i.kind(class), Name: path.Name{cmp.Or(i.SchemaName, asked[0]), i.Name}}
	switch class {
	case catalog.Namespaces:
		o.Name = path.Name{i.Name}
	case catalog.Functions:
		i.fillFunction(o)
	default:
		i.fillRelation(o)
	}
	return o
}

func (i *info) fillRelation(o *catalog.Object) {
	_ = json.Unmarshal(i.Properties, &o.Properties) // there may be none
	// A table may be registered without its columns, which are then in its files.
	if len(i.Columns) > 0 {
		o.Columns = columns(i.Columns)
	}
	partitions := slices.DeleteFunc(slices.Clone(i.Columns), func(c column) bool { return c.PartitionIndex == nil || *c.PartitionIndex < 0 })
	slices.SortStableFunc(partitions, func(a, b column) int { return cmp.Compare(*a.PartitionIndex, *b.PartitionIndex) })
	for _, c := range partitions {
		o.PartitionColumns = append(o.PartitionColumns, c.Name)
	}
	switch {
	case o.Kind == catalog.Table:
		o.Provider = strings.ToLower(i.Format)
	case i.TableType == "VIEW" && i.ViewDefinition != "": // a metric view's is YAML, and a materialized view's is not read
		o.Body = viewBody(i.ViewDefinition, o)
	}
}

// viewBody is nil, so unknown, if the view's context is damaged.
func viewBody(sql string, view *catalog.Object) *catalog.Body {
	body, err := sparkmeta.ViewBody(sql, view.Properties)
	if err != nil {
		return nil
	}
	if body.Catalog == "" {
		body.Namespace = view.Name.Parent()
	}
	if len(body.QueryColumns) != len(view.Columns) {
		body.QueryColumns = nil
	}
	return body
}

func (i *info) fillFunction(o *catalog.Object) {
	o.Signature = &catalog.Signature{Params: columns(i.Inputs.Parameters)}
	if o.Kind == catalog.Function {
		o.Signature.Returns = parseType(i.Returns)
	} else if len(i.Outputs.Parameters) > 0 {
		o.Columns = columns(i.Outputs.Parameters)
	}
	if i.Language == "SQL" && i.Definition != "" {
		o.Body = &catalog.Body{SQL: i.Definition, Namespace: o.Name.Parent()}
	}
}

func columns(infos []column) []catalog.Column {
	slices.SortStableFunc(infos, func(a, b column) int { return cmp.Compare(a.Position, b.Position) })
	columns := make([]catalog.Column, len(infos))
	for i, c := range infos {
		column := c.field()
		column.Name, column.NotNull = c.Name, c.Nullable != nil && !*c.Nullable
		column.HasDefault = column.HasDefault || c.Default != ""
		columns[i] = column
	}
	return columns
}

// field prefers the JSON, which has the default and is never cut short. Not every writer fills it in.
func (c column) field() catalog.Column {
	fields, err := sparkmeta.Columns(`{"type":"struct","fields":[` + c.TypeJSON + `]}`)
	if err != nil || len(fields) != 1 || fields[0].Type == nil || fields[0].Name == "" {
		return catalog.Column{Type: parseType(c.TypeText)}
	}
	return fields[0]
}

func parseType(text string) *catalog.Type {
	t, _ := syntax.Type(text) // nil, so unknown, if it does not parse
	return t
}
