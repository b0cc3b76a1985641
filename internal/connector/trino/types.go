package trino

import (
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
)

const (
	maxTypeDepth = 100
	// maxFieldName bounds the search for the end of a name, which tries each space.
	maxFieldName = 1024
)

// sparkType maps a type as information_schema prints it, or gives nil.
func sparkType(text string, depth int) *catalog.Type {
	name, rest, _ := strings.Cut(text, "(")
	switch name {
	case "boolean", "tinyint", "smallint", "bigint", "double", "date", "decimal", "interval day to second", "interval year to month":
		return catalog.ScalarType(strings.ReplaceAll(text, ", ", ","))
	case "integer":
		return catalog.ScalarType("int")
	case "real":
		return catalog.ScalarType("float")
	case "varchar", "char", "json", "uuid", "ipaddress":
		return catalog.ScalarType("string")
	case "varbinary":
		return catalog.ScalarType("binary")
	case "timestamp", "timestamp with time zone", "time", "time with time zone":
		return catalog.ScalarType("timestamp")
	}
	inside, closed := strings.CutSuffix(rest, ")")
	if !closed || name != "array" && name != "map" && name != "row" || depth >= maxTypeDepth {
		return nil
	}
	switch parts := splitList(inside); {
	case name == "array" && len(parts) == 1:
		return &catalog.Type{Name: "array", Elem: sparkType(parts[0], depth+1)}
	case name == "map" && len(parts) == 2:
		return &catalog.Type{Name: "map", Key: sparkType(parts[0], depth+1), Elem: sparkType(parts[1], depth+1)}
	case name == "row":
		return rowType(parts, depth+1)
	}
	return nil
}

// rowType gives nil unless each field is clearly a name and a type. Trino
// does not always quote names, so a name is what comes before a known type.
func rowType(fields []string, depth int) *catalog.Type {
	row := &catalog.Type{Name: "struct"}
	for _, text := range fields {
		var field catalog.Column
		head, _, _ := strings.Cut(text, "(")
		for at := 1; at < min(len(head), maxFieldName) && field.Type == nil; at++ {
			if head[at] == ' ' {
				field = catalog.Column{Name: unquoted(head[:at]), Type: sparkType(text[at+1:], depth)}
			}
		}
		if field.Type == nil {
			return nil
		}
		row.Fields = append(row.Fields, field)
	}
	return row
}

func unquoted(name string) string {
	if len(name) > 2 && name[0] == '"' && name[len(name)-1] == '"' {
		return strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
	}
	return name
}

// splitList splits at the commas that are outside brackets.
func splitList(text string) (parts []string) {
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}
