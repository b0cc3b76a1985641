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
		return sqldb.Type(name)
	case "integer":
		return sqldb.Type("int")
	case "real":
		return sqldb.Type("float")
	case "double precision":
		return sqldb.Type("double")
	case "numeric":
		precision, scale := 38, 18
		_, _ = fmt.Sscanf(text, "numeric(%d,%d)", &precision, &scale)
		return sqldb.Decimal(precision, scale)
	case "oid":
		return sqldb.Decimal(20, 0)
	case "timestamp", "time":
		return sqldb.Type("timestamp")
	case "bit":
		if text == "bit(1)" {
			return sqldb.Type("boolean")
		}
		return sqldb.Type("binary")
	case "bytea":
		return sqldb.Type("binary")
	case "record", "void", "trigger", `"any"`, "anyelement", "anyarray", "anycompatible", "anycompatiblearray":
		return nil
	}
	return sqldb.Type("string")
}
