package source

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// stretch is a run of SQL that is all of one kind.
type stretch struct {
	kind       stretchKind
	start, end int
}

type stretchKind int

const (
	code stretchKind = iota // backticked names too
	quoted
	lineComment
	blockComment
)

// stretches cuts SQL into code, strings and comments. Unlike the parser's
// lexer, it makes do with any text, a template included.
func stretches(s string) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		start := 0
		for at := 0; at < len(s); {
			kind, end := stretchAt(s, at)
			if kind != code {
				if !yield(stretch{code, start, at}) || !yield(stretch{kind, at, end}) {
					return
				}
				start = end
			}
			at = end
		}
		yield(stretch{code, start, len(s)})
	}
}

func stretchAt(s string, at int) (stretchKind, int) {
	switch rest := s[at:]; {
	case strings.HasPrefix(rest, "--"):
		end, _ := lineEnd(s, at)
		return lineComment, end
	case strings.HasPrefix(rest, "/*"):
		return blockComment, blockCommentEnd(s, at)
	case strings.HasPrefix(rest, "$$") && !strings.HasPrefix(rest, "$${"):
		return quoted, after(s, at+2, "$$")
	case rest[0] == '`':
		return code, after(s, at+1, "`")
	case rest[0] == '\'' || rest[0] == '"':
		return quoted, sqlStringEnd(s, at)
	case len(rest) > 1 && rest[0]|0x20 == 'r' && (rest[1] == '\'' || rest[1] == '"'):
		return quoted, after(s, at+2, rest[1:2])
	}
	return code, max(wordEnd(s, at), at+1)
}

// after returns the offset just past the next closer, or the end if there is none.
func after(s string, at int, closer string) int {
	if i := strings.Index(s[at:], closer); i >= 0 {
		return at + i + len(closer)
	}
	return len(s)
}

func sqlStringEnd(s string, start int) int {
	for at := start + 1; at < len(s); at++ {
		switch s[at] {
		case '\\':
			at++
		case s[start]:
			return at + 1
		}
	}
	return len(s)
}

func blockCommentEnd(s string, at int) int {
	for depth := 0; at+1 < len(s); at++ {
		switch s[at : at+2] {
		case "/*":
			depth++
			at++
		case "*/":
			at++
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(s)
}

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

// Comment is a comment in SQL or Python.
type Comment struct {
	Start, End Position
	// Text is trimmed, and has no comment markers.
	Text string
	// Alone says that no code comes before the comment on its line.
	Alone bool
}

type comment struct {
	text       *text
	start, end int
	body       string
}

// Comments returns the comments that contain a string, in order.
func (f *File) Comments(containing string) []Comment {
	var found []Comment
	keep := func(c comment) {
		if strings.Contains(c.body, containing) {
			found = append(found, c.placed())
		}
	}
	for _, c := range f.pythonComments {
		keep(c)
	}
	for _, t := range f.scripts {
		if !strings.Contains(t.s, containing) {
			continue
		}
		for part := range stretches(t.s) {
			switch part.kind {
			case lineComment:
				keep(comment{t, part.start, part.end, t.s[part.start+2 : part.end]})
			case blockComment:
				keep(comment{t, part.start, part.end, strings.TrimSuffix(t.s[part.start+2:part.end], "*/")})
			}
		}
	}
	slices.SortFunc(found, func(a, b Comment) int {
		return cmp.Or(a.Start.Cell-b.Start.Cell, a.Start.Line-b.Start.Line, a.Start.Column-b.Start.Column)
	})
	return slices.Compact(found)
}

func (c comment) placed() Comment {
	before := strings.TrimRight(c.text.s[:c.start], blanks)
	return Comment{
		Start: c.text.position(c.start),
		End:   c.text.position(c.end),
		Text:  strings.TrimSpace(c.body),
		Alone: before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r"),
	}
}
