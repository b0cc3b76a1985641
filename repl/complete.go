package repl

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// completionTime is how long a slow catalog may hold up a key.
const completionTime = 2 * time.Second

// typedName matches the end of a line: the word before a name, the name's
// finished parts, and the part that is being typed.
var typedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(\\?\w+)\s+)?((?:(?:[\pL\pN_]+|\x60[^\x60]*\x60)\.)*)([\pL\pN_]*|\x60[^\x60]*)$`)
})

// complete returns the word that ends a line, and the sorted endings that it could have.
func complete(ctx context.Context, session *resolve.Session, before string) (endings []string, word string) {
	ctx, cancel := context.WithTimeout(ctx, completionTime)
	defer cancel()
	words, word := wordsFor(ctx, session, strings.TrimLeft(before, " \t"))
	for _, w := range words {
		if len(w) >= len(word) && strings.EqualFold(w[:len(word)], word) && isShowable(w) {
			endings = append(endings, w[len(word):])
		}
	}
	slices.Sort(endings)
	return slices.Compact(endings), word
}

func wordsFor(ctx context.Context, session *resolve.Session, before string) (words []string, word string) {
	if typed, ok := strings.CutPrefix(before, `\i `); ok {
		return files(strings.TrimSpace(typed))
	}
	if strings.HasPrefix(before, `\`) && !strings.Contains(before, " ") {
		for _, c := range commands() {
			words = append(words, c.name)
		}
		return words, before
	}
	match := typedName().FindStringSubmatch(before)
	previous, qualifier, word := match[1], strings.TrimSuffix(match[2], "."), match[3]
	classes, withKeywords := expected(previous)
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
	return []catalog.Class{catalog.Relations, catalog.Functions}, !strings.HasPrefix(previous, `\`)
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

// listed returns the names in a namespace. What cannot be listed offers nothing.
func listed(ctx context.Context, session *resolve.Session, namespace path.Name, classes ...catalog.Class) []string {
	var names []string
	for _, class := range classes {
		entries, _ := list(ctx, session, namespace, class)
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
	}
	return names
}

// list lists a namespace that starts with its catalog.
func list(ctx context.Context, session *resolve.Session, namespace path.Name, class catalog.Class) ([]catalog.Entry, error) {
	holder := session.Catalog(namespace[0])
	if holder == nil {
		return nil, catalog.ErrNotFound
	}
	return holder.List(ctx, class, namespace[1:])
}

// spell writes names as SQL: in backticks if they need them, or if the word has opened one.
func spell(names []string, word string) []string {
	for i, name := range names {
		if names[i] = (path.Name{name}).String(); strings.HasPrefix(word, "`") {
			names[i] = path.Name{name}.Quoted()
		}
	}
	return names
}

// keywords returns the keywords in the case that word is typed in.
func keywords(word string) []string {
	words := slices.Clone(syntax.Keywords())
	if word != strings.ToUpper(word) {
		for i := range words {
			words[i] = strings.ToLower(words[i])
		}
	}
	return words
}

func files(typed string) (names []string, word string) {
	folder, word := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(expandHome(folder)))
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		if strings.HasPrefix(name, word) {
			names = append(names, name)
		}
	}
	return names, word
}
