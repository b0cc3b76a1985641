package catalog

import (
	"strconv"
	"strings"
)

// Type is a Spark data type.
type Type struct {
	_ struct{}
	// Name is as DESCRIBE prints it, without parameters: "int", "decimal", "interval", "struct", "array" or "map".
	Name string
	TypeParams
	// Fields of a struct.
	Fields []Column
	// Key of a map; nil if unknown.
	Key *Type
	// Elem is the element of an array or the value of a map; nil if unknown.
	Elem *Type
}

// TypeParams are the parameters of a type that has no parts. They can be compared with ==.
type TypeParams struct {
	_ struct{}
	// Size is the precision of a decimal, time or timestamp, the length of a char or varchar,
	// or the SRID of a geometry or geography. It is given if Sized.
	Size  int
	Sized bool
	// Scale is the number of a decimal's digits that follow the point.
	Scale int
	// Collation of a string, char or varchar; empty for the default.
	Collation string
	// From and To are the fields of an interval, such as "day" and "second". To is empty if there is one.
	From, To string
}

// AnySRID is the Size of geometry(any) and geography(any).
const AnySRID = -1

// DecimalType returns decimal(precision,scale).
func DecimalType(precision, scale int) *Type {
	return &Type{Name: "decimal", TypeParams: TypeParams{Size: precision, Sized: true, Scale: scale}}
}

// ScalarType is the inverse of [Type.String] for a type that has no parts, such as "int", "decimal(10,2)",
// "string collate UNICODE" or "interval day to second". It returns nil for "", and keeps any other text whole as the Name.
func ScalarType(text string) *Type {
	if text == "" {
		return nil
	}
	t := &Type{}
	t.Name, t.Collation, _ = strings.Cut(text, " collate ")
	if fields, isInterval := strings.CutPrefix(t.Name, "interval "); isInterval {
		t.Name = "interval"
		t.From, t.To, _ = strings.Cut(fields, " to ")
	}
	if name, numbers, sized := strings.Cut(strings.TrimSuffix(t.Name, ")"), "("); sized {
		size, scale, _ := strings.Cut(numbers, ",")
		t.Name, t.Sized, t.Size = name, true, AnySRID
		t.Scale, _ = strconv.Atoi(scale)
		if size != "any" {
			t.Size, _ = strconv.Atoi(size)
		}
	}
	if t.scalarText() != text {
		return &Type{Name: text}
	}
	return t
}

func (t *Type) scalarText() string {
	text := t.Name
	switch {
	case t.Sized && t.Name == "decimal":
		text += "(" + strconv.Itoa(t.Size) + "," + strconv.Itoa(t.Scale) + ")"
	case t.Sized && t.Size == AnySRID:
		text += "(any)"
	case t.Sized:
		text += "(" + strconv.Itoa(t.Size) + ")"
	case t.To != "":
		text += " " + t.From + " to " + t.To
	case t.From != "":
		text += " " + t.From
	}
	if t.Collation != "" {
		text += " collate " + t.Collation
	}
	return text
}

// maxTypeText bounds String: types that share parts can be exponentially long as text.
const maxTypeText = 1 << 16

// String returns the type as DESCRIBE prints it, and "unknown" for nil.
// Text beyond 64 KiB is cut short with "...".
func (t *Type) String() string {
	var b strings.Builder
	t.write(&b)
	return b.String()
}

func (t *Type) write(b *strings.Builder) {
	switch {
	case t == nil:
		b.WriteString("unknown")
	case b.Len() > maxTypeText:
		b.WriteString("...")
	case t.Name == "struct":
		b.WriteString("struct<")
		for i, field := range t.Fields {
			if i > 0 {
				b.WriteByte(',')
			}
			b.WriteString(field.Name + ":")
			field.Type.write(b)
		}
		b.WriteByte('>')
	case t.Name == "array" || t.Name == "map":
		b.WriteString(t.Name + "<")
		if t.Name == "map" {
			t.Key.write(b)
			b.WriteByte(',')
		}
		t.Elem.write(b)
		b.WriteByte('>')
	default:
		b.WriteString(t.scalarText())
	}
}
