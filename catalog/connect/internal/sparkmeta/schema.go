// Package sparkmeta reads what Spark stores in a metastore: schemas as JSON,
// and the context of a view or function as properties.
package sparkmeta

import (
	"encoding/json"
	"errors"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
)

// Columns reads the JSON of a struct type. It gives nil for one without fields.
func Columns(schemaJSON string) ([]catalog.Column, error) {
	var schema dataType
	if err := json.Unmarshal([]byte(schemaJSON), &schema); err != nil {
		return nil, err
	}
	if schema.spark == nil || schema.spark.Name != "struct" {
		return nil, errors.New("the schema is not a struct")
	}
	return schema.spark.Fields, nil
}

type field struct {
	Name     string
	Type     dataType
	Nullable *bool
	Metadata map[string]json.RawMessage
}

// filledKeys mark a column that a write may leave out.
var filledKeys = [...]string{"CURRENT_DEFAULT", "GENERATION_EXPRESSION", "identity.start", "delta.generationExpression", "delta.identity.start"}

func (f field) column() catalog.Column {
	column := catalog.Column{Name: f.Name, Type: f.Type.spark, NotNull: f.Nullable != nil && !*f.Nullable}
	for _, key := range filledKeys {
		column.HasDefault = column.HasDefault || f.Metadata[key] != nil
	}
	if column.Type != nil && column.Type.Name == "string" {
		column.Type = &catalog.Type{Name: f.stringType()}
	}
	return column
}

// stringType restores the length or collation that Spark keeps beside the type.
func (f field) stringType() string {
	var raw string
	var collations map[string]string
	_ = json.Unmarshal(f.Metadata["__CHAR_VARCHAR_TYPE_STRING"], &raw)
	_ = json.Unmarshal(f.Metadata["__COLLATIONS"], &collations)
	if raw != "" {
		return raw
	}
	if _, collation, ok := strings.Cut(collations[f.Name], "."); ok { // after the provider
		return "string collate " + collation
	}
	return "string"
}

type dataType struct{ spark *catalog.Type }

func (t *dataType) UnmarshalJSON(data []byte) error {
	var name string
	if json.Unmarshal(data, &name) == nil {
		t.spark = primitive(name)
		return nil
	}
	var nested struct {
		Type                            string
		Fields                          []field
		ElementType, KeyType, ValueType dataType
	}
	err := json.Unmarshal(data, &nested)
	switch nested.Type {
	case "struct":
		t.spark = &catalog.Type{Name: "struct"}
		for _, f := range nested.Fields {
			t.spark.Fields = append(t.spark.Fields, f.column())
		}
	case "array":
		t.spark = &catalog.Type{Name: "array", Elem: nested.ElementType.spark}
	case "map":
		t.spark = &catalog.Type{Name: "map", Key: nested.KeyType.spark, Elem: nested.ValueType.spark}
	}
	return err
}

func primitive(name string) *catalog.Type {
	switch name {
	case "", "struct", "array", "map":
		return nil
	case "byte":
		name = "tinyint"
	case "short":
		name = "smallint"
	case "integer":
		name = "int"
	case "long":
		name = "bigint"
	case "null":
		name = "void"
	}
	return &catalog.Type{Name: name}
}
