package audit

import (
	"strings"

	"sqlpath.example/sqlpath.git/resolve"
)

// IsBuiltin reports whether a full name is a builtin's.
func IsBuiltin(name string) bool {
	return hasPrefixFold(name, "system.builtin.") || hasPrefixFold(name, "system.ai.")
}

// IsTemporary reports whether a full name is that of a temporary object or a variable.
func IsTemporary(name string) bool { return hasPrefixFold(name, "system.session.") }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// Split cuts a full name, as a binding spells it, before its last part.
func Split(name string) (parent, last string) {
	quoted := false
	for i := len(name) - 1; i >= 0; i-- {
		if name[i] == '`' {
			quoted = !quoted
		} else if name[i] == '.' && !quoted {
			return name[:i], name[i+1:]
		}
	}
	return "", name
}

// Holder returns the view or function whose body holds a reference, or "".
func Holder(via []string) string {
	if len(via) == 0 {
		return ""
	}
	return via[len(via)-1]
}

// UnknownPlace returns the first schema that a search could not see into, or "".
func UnknownPlace(b *resolve.Binding) string {
	if b.Search == nil {
		return ""
	}
	for _, c := range b.Search.Candidates {
		if c.Outcome == resolve.Unknown {
			schema, _ := Split(c.Name.String())
			return schema
		}
	}
	return ""
}
