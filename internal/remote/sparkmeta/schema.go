// Package sparkmeta reads what Spark stores in a metastore: schemas as JSON,
// and the context of a view or function as properties.
package sparkmeta

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
)

// Columns reads the JSON of a struct type. It gives nil for one without fields.
func Columns(b *budget.Budget, schemaJSON string) ([]catalog.Column, error) {
	var schema dataType
	if err := b.Unmarshal([]byte(schemaJSON), &schema); err != nil {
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
	Metadata metadata
}

type metadata struct {
	// These mark a column that a write may leave out.
	Default         presence `json:"CURRENT_DEFAULT"`
	Generation      presence `json:"GENERATION_EXPRESSION"`
	Identity        presence `json:"identity.start"`
	DeltaGeneration presence `json:"delta.generationExpression"`
	DeltaIdentity   presence `json:"delta.identity.start"`

	Comment     string            `json:"comment"`
	CharVarchar string            `json:"__CHAR_VARCHAR_TYPE_STRING"`
	Collations  map[string]string `json:"__COLLATIONS"`
}

// presence is true for a member that is there, whatever its value.
type presence bool

func (p *presence) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

func (f field) column() catalog.Column {
	column := catalog.Column{Name: f.Name, Type: f.Type.spark, NotNull: f.Nullable != nil && !*f.Nullable, Comment: f.Metadata.Comment}
	m := f.Metadata
	column.HasDefault = bool(m.Default || m.Generation || m.Identity || m.DeltaGeneration || m.DeltaIdentity)
	if column.Type != nil && column.Type.Name == "string" {
		column.Type = f.stringType(column.Type)
	}
	return column
}

// stringType restores the length or collation that Spark keeps beside the type.
func (f field) stringType(declared *catalog.Type) *catalog.Type {
	if f.Metadata.CharVarchar != "" {
		return catalog.ScalarType(f.Metadata.CharVarchar)
	}
	if _, collation, ok := strings.Cut(f.Metadata.Collations[f.Name], "."); ok { // after the provider
		return &catalog.Type{Name: "string", TypeParams: catalog.TypeParams{Collation: collation}}
	}
	return declared
}

type dataType struct{ spark *catalog.Type }

type nestedType struct {
	Type                            string
	Fields                          []field
	ElementType, KeyType, ValueType dataType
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
	}
	return cmp.Or(jsonNames.Type(name), catalog.ScalarType(name))
}

// jsonNames are those that differ from a type's name in SQL.
var jsonNames = Scalars{"tinyint": {"byte"}, "smallint": {"short"}, "int": {"integer"}, "bigint": {"long"}, "void": {"null"}}
