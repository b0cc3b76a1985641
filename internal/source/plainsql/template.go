package plainsql

import (
	"regexp"
	"strings"
	"sync"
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
	for part := range stretches(s) {
		var found []int
		switch part.kind {
		case code:
			found = jinjaTag().FindStringIndex(s[part.start:part.end])
		case quoted:
			found = jinjaTagCutShort().FindStringIndex(s[part.start:part.end])
		}
		if found != nil {
			return part.start + found[0]
		}
	}
	return -1
}
