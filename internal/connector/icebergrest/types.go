package icebergrest

import (
	"encoding/json"
	"reflect"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
	"sqlpath.example/sqlpath.git/internal/remote/sparkmeta"
)

type field struct {
	ID           int
	Name         string
	Doc          string
	Required     bool
	Type         dataType
	WriteDefault *json.RawMessage `json:"write-default"`
}

func columns(fields []field) []catalog.Column {
	columns := make([]catalog.Column, len(fields))
	for i, f := range fields {
		columns[i] = catalog.Column{Name: f.Name, Type: f.Type.spark, NotNull: f.Required, HasDefault: f.WriteDefault != nil, Comment: f.Doc}
	}
	return columns
}

// dataType is an Iceberg type, read as Spark's. That is nil if Spark has none.
type dataType struct{ spark *catalog.Type }

type nestedType struct {
	Type                string
	Fields              []field
	Element, Key, Value dataType
}

// DecodedAs implements [budget.Nested].
func (*dataType) DecodedAs() reflect.Type { return reflect.TypeFor[nestedType]() }

func (t *dataType) UnmarshalJSON(data []byte) error {
	var name string
	if data[0] != '{' && json.Unmarshal(data, &name) == nil {
		t.spark = primitive(name)
		return nil
	}
	var nested nestedType
	err := json.Unmarshal(data, &nested)
	switch nested.Type {
	case "struct":
		t.spark = &catalog.Type{Name: "struct", Fields: columns(nested.Fields)}
	case "list":
		t.spark = &catalog.Type{Name: "array", Elem: nested.Element.spark}
	case "map":
		t.spark = &catalog.Type{Name: "map", Key: nested.Key.spark, Elem: nested.Value.spark}
	}
	return err
}

func primitive(name string) *catalog.Type {
	switch family, _, _ := strings.Cut(strings.ReplaceAll(name, "[", "("), "("); family {
	case "boolean", "int", "float", "double", "date", "string", "binary", "variant", "decimal":
		return catalog.ScalarType(strings.ReplaceAll(name, " ", ""))
	default:
		return renamed.Type(family)
	}
}

var renamed = sparkmeta.Scalars{
	"bigint": {"long"}, "timestamp": {"timestamptz"}, "timestamp_ntz": {"timestamp"}, "string": {"uuid"}, "binary": {"fixed"}, "void": {"unknown"},
}

// Columns reads the JSON of an Iceberg schema.
func Columns(b *budget.Budget, schemaJSON string) ([]catalog.Column, error) {
	var s schema
	if err := b.Unmarshal([]byte(schemaJSON), &s); err != nil {
		return nil, err
	}
	return columns(s.Fields), nil
}
