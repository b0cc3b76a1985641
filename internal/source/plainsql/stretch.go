package plainsql

import (
	"iter"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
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
	comment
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
		end, _ := source.LineEnd(s, at)
		return comment, end
	case strings.HasPrefix(rest, "/*"):
		return comment, blockCommentEnd(s, at)
	case strings.HasPrefix(rest, "$$") && !strings.HasPrefix(rest, "$${"):
		return quoted, after(s, at+2, "$$")
	case rest[0] == '`':
		return code, after(s, at+1, "`")
	case rest[0] == '\'' || rest[0] == '"':
		return quoted, sqlStringEnd(s, at)
	case opensRawString(rest):
		return quoted, after(s, at+2, rest[1:2])
	}
	return code, max(source.WordEnd(s, at), at+1)
}

func opensRawString(s string) bool {
	return len(s) > 1 && s[0]|0x20 == 'r' && (s[1] == '\'' || s[1] == '"')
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
			depth--
			at++
			if depth == 0 {
				return at + 1
			}
		}
	}
	return len(s)
}
