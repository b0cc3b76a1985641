// Package complete says what may come next at a place in half-typed SQL.
package complete

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// typedName matches the end of a line: the word before a name, the name's
// finished parts, and the part that is being typed.
var typedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(\w+)\s+)?((?:(?:[\pL\pN_]+|\x60[^\x60]*\x60)\.)*)([\pL\pN_]*|\x60[^\x60]*)$`)
})

// Words returns the part of a name or keyword that ends some SQL, and the words
// that may stand in its place. The caller picks those that start with it.
// A catalog that cannot be listed offers nothing.
func Words(ctx context.Context, session *resolve.Session, sql string) (words []string, word string) {
	classes, withKeywords := expected(typedName().FindStringSubmatch(sql)[1])
	return offer(ctx, session, sql, classes, withKeywords)
}

// Names is like [Words], for a text that ends in the name of a table, view or function.
func Names(ctx context.Context, session *resolve.Session, text string) (names []string, word string) {
	return offer(ctx, session, text, []catalog.Class{catalog.Relations, catalog.Functions}, false)
}

func offer(ctx context.Context, session *resolve.Session, text string, classes []catalog.Class, withKeywords bool) (words []string, word string) {
	match := typedName().FindStringSubmatch(text)
	qualifier, word := strings.TrimSuffix(match[2], "."), match[3]
	if qualifier != "" {
		name, err := parser.ParseName(qualifier)
		if err != nil {
			return nil, word
		}
		return spell(within(ctx, session, name, classes), word), word
	}
	if word == "" {
		return nil, word
	}
	words = spell(unqualified(ctx, session, classes), word)
	if withKeywords {
		words = append(words, keywords(word)...)
	}
	return words, word
}

// expected tells from the word before a name what the name could be.
func expected(previous string) (classes []catalog.Class, withKeywords bool) {
	switch strings.ToLower(previous) {
	case "from", "join", "update":
		return []catalog.Class{catalog.Relations}, false
	case "into", "table", "view":
		return []catalog.Class{catalog.Relations}, true
	case "use":
		return nil, false
	case "call":
		return []catalog.Class{catalog.Procedures}, false
	}
	return []catalog.Class{catalog.Relations, catalog.Functions}, true
}

func unqualified(ctx context.Context, session *resolve.Session, classes []catalog.Class) []string {
	names := append(session.Catalogs(), "system")
	if current := session.CurrentSchema(); len(current) > 0 {
		names = append(names, listed(ctx, session, current[:1], catalog.Namespaces)...)
	}
	for _, entry := range session.Path() {
		names = append(names, listed(ctx, session, entry, classes...)...)
	}
	return names
}

// within returns what a qualifier holds, whether or not it starts with a catalog.
func within(ctx context.Context, session *resolve.Session, qualifier path.Name, classes []catalog.Class) []string {
	classes = append(classes, catalog.Namespaces)
	names := listed(ctx, session, qualifier, classes...)
	for _, holder := range []path.Name{session.CurrentSchema(), {"system"}} {
		if len(holder) > 0 {
			names = append(names, listed(ctx, session, slices.Concat(holder[:1], qualifier), classes...)...)
		}
	}
	return names
}

// listed returns the names in a namespace that starts with its catalog.
func listed(ctx context.Context, session *resolve.Session, namespace path.Name, classes ...catalog.Class) []string {
	holder := session.Catalog(namespace[0])
	if holder == nil {
		return nil
	}
	var names []string
	for _, class := range classes {
		entries, _ := holder.List(ctx, class, namespace[1:])
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
	}
	return names
}

// spell writes names as SQL: in backticks if they need them, or if the word has opened one.
func spell(names []string, word string) []string {
	for i, name := range names {
		if strings.HasPrefix(word, "`") {
			names[i] = path.Name{name}.Quoted()
		} else {
			names[i] = path.Name{name}.String()
		}
	}
	return names
}

// keywords returns the keywords in the case that word is typed in.
func keywords(word string) []string {
	words := scan.Keywords()
	if word != strings.ToUpper(word) {
		for i := range words {
			words[i] = strings.ToLower(words[i])
		}
	}
	return words
}
