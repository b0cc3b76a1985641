// Package path holds the values of Spark's SQL PATH: names, the immutable
// [Path], and the [Expander] that makes one from SET PATH or spark.sql.defaultPath.
// It materialises entries; it never looks an object up.
package path

import (
	"slices"
	"strings"
)

// Name is a dotted SQL name, one unquoted string for each part.
// A Name that is handed to or by this module must not be modified.
type Name []string

// String joins the parts with dots and backticks those that need it.
func (n Name) String() string {
	if len(n) == 1 && isPlain(n[0]) {
		return n[0]
	}
	return n.join(func(part string) bool { return !isPlain(part) })
}

// Quoted backticks every part, as Spark does in the parameters of an error.
func (n Name) Quoted() string {
	return n.join(func(string) bool { return true })
}

// Child returns a new name with one more part.
func (n Name) Child(part string) Name {
	return append(slices.Clip(n), part)
}

// Parent returns all but the last part.
func (n Name) Parent() Name {
	return slices.Clip(n[:max(len(n)-1, 0)])
}

// Last returns the last part, or "" for an empty name.
func (n Name) Last() string {
	if len(n) == 0 {
		return ""
	}
	return n[len(n)-1]
}

// EqualFold reports whether both names have the same parts, ignoring case.
func (n Name) EqualFold(other Name) bool {
	return slices.EqualFunc(n, other, strings.EqualFold)
}

func (n Name) join(needsQuotes func(string) bool) string {
	size := 0
	for _, part := range n {
		size += len(part) + len("``.")
	}
	var b strings.Builder
	b.Grow(size)
	for i, part := range n {
		if i > 0 {
			b.WriteByte('.')
		}
		if !needsQuotes(part) {
			b.WriteString(part)
			continue
		}
		b.WriteByte('`')
		b.WriteString(strings.ReplaceAll(part, "`", "``"))
		b.WriteByte('`')
	}
	return b.String()
}

func isPlain(part string) bool {
	for i := range len(part) {
		c := part[i]
		isLetter, isDigit := 'a' <= c|0x20 && c|0x20 <= 'z', '0' <= c && c <= '9'
		if fits := isLetter || c == '_' || isDigit && i > 0; !fits {
			return false
		}
	}
	return part != ""
}
