package audit

import (
	"strings"

	"sqlpath.example/sqlpath.git/path"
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

// FullName returns the name that bindings give a defined object.
func FullName(d resolve.Definition) string {
	return append(path.Name{d.Catalog}, d.Object.Name...).String()
}

// Holder returns the view or function whose body holds a reference, or "".
func Holder(via []string) string {
	if len(via) == 0 {
		return ""
	}
	return via[len(via)-1]
}

// Noun returns the words for a kind of name.
func Noun(kind resolve.Kind) string { return strings.ReplaceAll(string(kind), "_", " ") }

// UnknownPlace returns the first schema that a search could not see into, or "".
func UnknownPlace(b *resolve.Binding) string {
	if b.Search == nil {
		return ""
	}
	for _, c := range b.Search.Candidates {
		if c.Outcome == resolve.Unknown {
			schema, _ := Split(c.Name)
			return schema
		}
	}
	return ""
}

// PathText returns entries as a list that SET PATH accepts.
func PathText(entries []path.Name) string {
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = entry.String()
	}
	return strings.Join(texts, ", ")
}
