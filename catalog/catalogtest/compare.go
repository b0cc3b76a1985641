package catalogtest

import (
	"fmt"
	"reflect"

	"sqlpath.example/sqlpath.git/catalog"
)

// differences describes where got departs from what want states.
func differences(want, got *catalog.Object) []string {
	var found []string
	compare := func(what string, want, got any) {
		if !reflect.DeepEqual(want, got) {
			found = append(found, fmt.Sprintf("%s: got %+v, want %+v", what, got, want))
		}
	}
	compare("kind", want.Kind, got.Kind)
	compare("name", want.Name, got.Name)
	if want.Comment != "" {
		compare("comment", want.Comment, got.Comment)
	}
	if want.Columns != nil {
		compare("columns", describe(want.Columns, want.Columns), describe(got.Columns, want.Columns))
	}
	if want.PartitionColumns != nil {
		compare("partition columns", want.PartitionColumns, got.PartitionColumns)
	}
	if want.Provider != "" {
		compare("provider", want.Provider, got.Provider)
	}
	if want.Body != nil {
		compare("body", want.Body, got.Body)
	}
	for key, value := range want.Properties {
		compare("property "+key, value, got.Properties[key])
	}
	if signature := want.Signature; signature != nil {
		if got.Signature == nil {
			return append(found, "no signature")
		}
		compare("parameters", describe(signature.Params, signature.Params), describe(got.Signature.Params, signature.Params))
		if signature.Returns != nil {
			compare("return type", signature.Returns.String(), got.Signature.Returns.String())
		}
	}
	return found
}

// describe writes columns as DDL, leaving out the types and comments that stated does not give.
func describe(columns, stated []catalog.Column) []string {
	texts := make([]string, len(columns))
	for i, column := range columns {
		texts[i] = column.Name
		if i >= len(stated) || stated[i].Type != nil {
			texts[i] += " " + column.Type.String()
		}
		if column.NotNull {
			texts[i] += " NOT NULL"
		}
		if column.HasDefault {
			texts[i] += " DEFAULT"
		}
		if i < len(stated) && stated[i].Comment != "" {
			texts[i] += " COMMENT " + column.Comment
		}
	}
	return texts
}
