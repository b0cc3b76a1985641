package terminal

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sqlpath.example/sqlpath.git/internal/complete"
	"sqlpath.example/sqlpath.git/internal/shell"
	"sqlpath.example/sqlpath.git/resolve"
)

// completionTime is how long a slow catalog may hold up a key.
const completionTime = 2 * time.Second

// endingsOf returns the word that ends a line, and the sorted endings that it could have.
func endingsOf(ctx context.Context, session *resolve.Session, before string) (endings []string, word string) {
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
	switch name, argument, hasArgument := strings.Cut(before, " "); {
	case !strings.HasPrefix(name, `\`):
		return complete.Words(ctx, session, before)
	case !hasArgument:
		return shell.CommandNames(), name
	case name == `\i`:
		return files(strings.TrimSpace(argument))
	default:
		return complete.Names(ctx, session, argument)
	}
}

func files(typed string) (names []string, word string) {
	folder, word := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(shell.ExpandHome(folder)))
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
