package complete

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
)

// maxTried is the length of the longest statement that is parsed again for each keyword.
const maxTried = 16 << 10

// keywords offers those that the grammar takes here. Where it takes any word, as a name, that is all of them.
func (c *completer) keywords() {
	if len(c.dotted()) > 0 {
		return
	}
	takesAny := len(c.before) > maxTried || c.takes(cursor)
	if takesAny && c.word == "" {
		return
	}
	c.offerKeywords(slices.DeleteFunc(scan.Keywords(), func(keyword string) bool {
		return !strings.HasPrefix(keyword, strings.ToUpper(c.word)) || !takesAny && !c.takes(keyword)
	}))
}

// takes reports whether a word is not the first fault of the statement so far.
func (c *completer) takes(word string) bool {
	_, fault := syntax.Statement(c.before+word+" ", syntax.Options{Extensions: syntax.AllExtensions})
	return fault == nil || fault.Span.Start != len(c.before)
}

// offerKeywords writes them in the case that the word is typed in.
func (c *completer) offerKeywords(keywords []string) {
	for _, keyword := range keywords {
		if c.word != strings.ToUpper(c.word) {
			keyword = strings.ToLower(keyword)
		}
		c.offer(Keyword, keyword)
	}
}
