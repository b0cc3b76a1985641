package path

import (
	"slices"
	"strings"
)

// Element is one item of a SET PATH list: a schema's name or a keyword.
type Element struct {
	_ struct{}
	// Keyword is [Named] when the element is a Name.
	Keyword Keyword
	Name    Name
}

// Keyword is a shortcut in a path list.
type Keyword int

// The elements of a path list.
const (
	Named         Keyword = iota // a dotted name
	DefaultPath                  // DEFAULT_PATH
	SystemPath                   // SYSTEM_PATH
	StoredPath                   // PATH
	CurrentSchema                // CURRENT_SCHEMA or CURRENT_DATABASE
)

// Path is an immutable list of entries. An entry is a catalog followed by a
// namespace, or a marker that follows the current schema. The zero Path is empty.
type Path struct {
	entries []Name // nil is the marker
}

// New returns the path of the given entries. A nil entry is the marker for the current schema.
func New(entries ...Name) Path {
	return Path{entries: slices.Clone(entries)}
}

// Len returns the number of entries.
func (p Path) Len() int { return len(p.entries) }

// At returns entry i, or current if that entry is the marker.
func (p Path) At(i int, current Name) Name {
	if entry := p.entries[i]; entry != nil {
		return entry
	}
	return current
}

// Names returns the entries, with current in place of each marker.
func (p Path) Names(current Name) []Name {
	names := make([]Name, len(p.entries))
	for i := range names {
		names[i] = p.At(i, current)
	}
	return names
}

// String returns the path as a list that SET PATH accepts.
func (p Path) String() string {
	texts := make([]string, len(p.entries))
	for i := range texts {
		texts[i] = p.At(i, Name{"CURRENT_SCHEMA"}).String()
	}
	return strings.Join(texts, ", ")
}
