package postgres

import (
	"fmt"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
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
	switch strings.TrimSuffix(strings.TrimSuffix(name, " without time zone"), " with time zone") {
	case "boolean", "smallint", "bigint", "date":
		return catalog.ScalarType(name)
	case "integer":
		return catalog.ScalarType("int")
	case "real":
		return catalog.ScalarType("float")
	case "double precision":
		return catalog.ScalarType("double")
	case "numeric":
		precision, scale := 38, 18
		_, _ = fmt.Sscanf(text, "numeric(%d,%d)", &precision, &scale)
		return sqldb.Decimal(precision, scale)
	case "oid":
		return sqldb.Decimal(20, 0)
	case "timestamp", "time":
		return catalog.ScalarType("timestamp")
	case "bit":
		if text == "bit(1)" {
			return catalog.ScalarType("boolean")
		}
		return catalog.ScalarType("binary")
	case "bytea":
		return catalog.ScalarType("binary")
	case "record", "void", "trigger", `"any"`, "anyelement", "anyarray", "anycompatible", "anycompatiblearray":
		return nil
	}
	return catalog.ScalarType("string")
}
