package dialect

import (
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
)

// Void is the type of NULL, and so the common type of no branches.
var Void = &catalog.Type{Name: "void"}

var (
	booleanType      = &catalog.Type{Name: "boolean"}
	stringType       = &catalog.Type{Name: "string"}
	binaryType       = &catalog.Type{Name: "binary"}
	dateType         = &catalog.Type{Name: "date"}
	timestampType    = &catalog.Type{Name: "timestamp"}
	timestampNTZType = &catalog.Type{Name: "timestamp_ntz"}
)

// LiteralName returns the column name that Spark gives an unaliased literal,
// which is the literal's value in a canonical spelling, with UTC as the session's
// time zone. A literal that Spark would refuse gets a name made of its text.
func LiteralName(l *ast.Literal) string {
	switch l.Kind {
	case ast.Null:
		return "NULL"
	case ast.Number:
		return numberName(l.Value)
	case ast.Interval:
		return intervalName(l.Words)
	case ast.Typed:
		return typedName(l.Words[0], l.Value)
	default:
		return l.Value
	}
}

func typedName(keyword, value string) string {
	switch keyword {
	case "X":
		return "X'" + strings.Repeat("0", len(value)%2) + strings.ToUpper(value) + "'"
	case "INTERVAL":
		return intervalName([]string{value})
	case "DATE":
		value = dateText(value)
	case "TIME":
		value = timeText(value)
	case "TIMESTAMP", "TIMESTAMP_LTZ":
		keyword, value = "TIMESTAMP", timestampText(value, true)
	case "TIMESTAMP_NTZ":
		value = timestampText(value, false)
	}
	return keyword + " '" + value + "'"
}

// LiteralType returns the type of a literal, or nil if Spark would refuse it.
// The type is shared and must not be modified.
func LiteralType(l *ast.Literal) *catalog.Type {
	switch l.Kind {
	case ast.Null:
		return Void
	case ast.Boolean:
		return booleanType
	case ast.Number:
		return numberType(l.Value)
	case ast.Interval:
		return intervalType(l.Words)
	case ast.Typed:
		return typedType(l.Words[0], l.Value)
	default:
		return stringType
	}
}

func typedType(keyword, value string) *catalog.Type {
	switch keyword {
	case "X":
		return binaryType
	case "INTERVAL":
		return intervalType([]string{value})
	case "DATE":
		return dateType
	case "TIME":
		return &catalog.Type{Name: "time", TypeParams: catalog.TypeParams{Size: timePrecision(value), Sized: true}}
	case "TIMESTAMP", "TIMESTAMP_LTZ":
		return timestampType
	case "TIMESTAMP_NTZ":
		return timestampNTZType
	default:
		return nil
	}
}
