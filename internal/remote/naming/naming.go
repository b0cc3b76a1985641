// Package naming describes the names that a server takes for an object beside
// the one that it lists. A snapshot needs them to answer as the server does, and
// a filter to hide an object by all of them. It also has what connectors do to any name.
package naming

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

// Rules give the other names of relations and routines. The zero value gives none.
// Snapshots and the connector service carry them as JSON.
type Rules struct {
	// Prefix may stand before a schema and a name, as PostgreSQL's database does.
	Prefix string `json:"prefix,omitempty"`
	// OtherPrefixes says that a different prefix leads to objects that are not listed at all.
	OtherPrefixes bool `json:"other_prefixes,omitempty"`
	// SearchPath holds the schemas in which a relation at the root really is. The first that has it wins.
	SearchPath []string `json:"search_path,omitempty"`
	// Implicit is the schema of SearchPath whose relations the root takes, but does not list.
	Implicit string `json:"implicit,omitempty"`
	// SuffixMarks are the characters after which a relation's name may go on, as in orders$partitions.
	SuffixMarks string `json:"suffix_marks,omitempty"`
	// MaxBytes is the length to which each part of a name is cut, or 0.
	MaxBytes int `json:"max_bytes,omitempty"`
}

// Source is a catalog that has rules, or that wraps one that may.
type Source interface {
	// Naming may ask the server. The caller must not modify the result.
	Naming(ctx context.Context) (Rules, error)
}

// Of returns a catalog's rules.
func Of(ctx context.Context, c catalog.Catalog) (Rules, error) {
	if source, ok := c.(Source); ok {
		return source.Naming(ctx)
	}
	return Rules{}, nil
}

// Shorten returns a name without the prefix, and with its parts cut.
func (r Rules) Shorten(name path.Name, rule catalog.Case) path.Name {
	if len(name) == 3 && r.isPrefix(name[0], rule) {
		name = name[1:]
	}
	short := make(path.Name, len(name))
	for i, part := range name {
		short[i] = r.cut(part)
	}
	return short
}

func (r Rules) isPrefix(part string, rule catalog.Case) bool {
	return r.Prefix != "" && (part == r.Prefix || rule != catalog.ExactCase && Alike(part, r.Prefix))
}

func (r Rules) cut(part string) string {
	if r.MaxBytes <= 0 || len(part) <= r.MaxBytes {
		return part
	}
	end := r.MaxBytes
	for end > 0 && !utf8.RuneStart(part[end]) {
		end--
	}
	return part[:end]
}

// Alike reports whether a server that ignores case may take two spellings as one.
// Folding alone would miss "İ", which such a server lowers to "i".
func Alike(a, b string) bool {
	return strings.EqualFold(strings.ToLower(a), strings.ToLower(b))
}

// Lower returns a name as a server that stores lower case has it.
func Lower(name path.Name) path.Name {
	lower := slices.Clone(name)
	for i, part := range name {
		lower[i] = strings.ToLower(part)
	}
	return lower
}

// Entries lists names that are all of one kind.
func Entries(names []string, kind catalog.Kind) (entries []catalog.Entry) {
	for _, name := range names {
		entries = append(entries, catalog.Entry{Name: name, Kind: kind})
	}
	return entries
}
