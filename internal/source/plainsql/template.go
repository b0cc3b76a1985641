package plainsql

import (
	"regexp"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/internal/sql/scan"
)

var (
	jinjaTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[{%#]`) })
	// In '{{ var('day') }}' the tag's own quote ends the SQL string.
	jinjaTagCutShort = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{-?\s*[A-Za-z_][^{}'"]*[(\[,=]\s*['"]$`)
	})
)

// findTemplate returns the offset of the first Jinja tag that keeps the text
// from being SQL, or -1. A tag inside a string, as in '{{ ds }}', does no harm.
func findTemplate(s string) int {
	if !strings.Contains(s, "{{") && !strings.Contains(s, "{%") && !strings.Contains(s, "{#") {
		return -1
	}
	for class, span := range scan.Lexemes(s) {
		var found []int
		switch class {
		case scan.Code:
			// A brace is a token by itself, so the tag's second mark lies just beyond it.
			found = jinjaTag().FindStringIndex(s[span.Start:min(span.End+1, len(s))])
		case scan.String:
			found = jinjaTagCutShort().FindStringIndex(s[span.Start:span.End])
		}
		if found != nil {
			return span.Start + found[0]
		}
	}
	return -1
}

// withoutCommentLines keeps a comment that has a tag, since a template renders that too.
func withoutCommentLines(template string) string {
	var kept strings.Builder
	for line := range strings.Lines(template) {
		if words := strings.TrimSpace(line); !strings.HasPrefix(words, "--") || strings.ContainsAny(words, "{\r") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
