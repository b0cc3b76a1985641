package postgres

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/sparkmeta"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
)

const maxDimensions = 6 // PostgreSQL's own limit

// sparkType maps a type as format_type prints it, as Spark's PostgreSQL dialect does.
func sparkType(text, dimensions string) *catalog.Type {
	element, isArray := strings.CutSuffix(text, "[]")
	mapped := scalarType(element)
	if isArray {
		depth, _ := strconv.Atoi(dimensions)
		for range min(max(depth, 1), maxDimensions) {
			mapped = &catalog.Type{Name: "array", Elem: mapped}
		}
	}
	return mapped
}

func scalarType(text string) *catalog.Type {
	name, _, _ := strings.Cut(text, "(")
	name = strings.TrimSuffix(strings.TrimSuffix(name, " without time zone"), " with time zone")
	switch {
	case text == "bit(1)":
		name = "boolean"
	case name == "numeric":
		precision, scale := 38, 18
		_, _ = fmt.Sscanf(text, "numeric(%d,%d)", &precision, &scale)
		return sqldb.Decimal(precision, scale)
	case slices.Contains(pseudoTypes, name):
		return nil
	}
	return cmp.Or(scalars.Type(name), catalog.ScalarType("string"))
}

var pseudoTypes = []string{"record", "void", "trigger", `"any"`, "anyelement", "anyarray", "anycompatible", "anycompatiblearray"}

var scalars = sparkmeta.Scalars{
	"boolean": {"boolean"}, "smallint": {"smallint"}, "int": {"integer"}, "bigint": {"bigint"}, "decimal(20,0)": {"oid"},
	"float": {"real"}, "double": {"double precision"}, "date": {"date"}, "timestamp": {"timestamp", "time"}, "binary": {"bit", "bytea"},
}
