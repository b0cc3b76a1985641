package secret

import (
	"sort"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
)

// Masked is a text with masks in the place of secrets. A mask does not tell
// how long its secret is, so offsets differ from the original's.
type Masked struct {
	Text  string
	masks []mask
}

// mask is the place of a secret in the original, and of what stands for it in the masked text.
type mask struct{ original, masked ast.Span }

func replace(text string, secrets []stretch) Masked {
	if len(secrets) == 0 {
		return Masked{Text: text}
	}
	var out strings.Builder
	masks := make([]mask, len(secrets))
	done := 0
	for i, s := range secrets {
		out.WriteString(text[done:s.start])
		start := out.Len()
		if s.bare {
			out.WriteString("'" + Mask + s.suffix + "'")
		} else {
			out.WriteString(Mask + s.suffix)
		}
		masks[i] = mask{ast.Span{Start: s.start, End: s.end}, ast.Span{Start: start, End: out.Len()}}
		done = s.end
	}
	out.WriteString(text[done:])
	return Masked{out.String(), masks}
}

// Span returns where a span of the original lies in Text. Any part of a secret gives its whole mask.
func (m Masked) Span(original ast.Span) ast.Span {
	return m.move(original, func(k mask) (from, to ast.Span) { return k.original, k.masked })
}

// Original is the reverse of [Masked.Span].
func (m Masked) Original(span ast.Span) ast.Span {
	return m.move(span, func(k mask) (from, to ast.Span) { return k.masked, k.original })
}

func (m Masked) move(span ast.Span, sides func(mask) (from, to ast.Span)) ast.Span {
	if len(m.masks) == 0 {
		return span
	}
	offset := func(at int, isEnd bool) int {
		begun := sort.Search(len(m.masks), func(i int) bool {
			from, _ := sides(m.masks[i])
			return from.Start >= at
		})
		if begun == 0 {
			return at
		}
		from, to := sides(m.masks[begun-1])
		if at < from.End && !isEnd {
			return to.Start
		}
		return to.End + max(at-from.End, 0)
	}
	return ast.Span{Start: offset(span.Start, false), End: offset(span.End, true)}
}

// Touching returns the places of the secrets that a span of the original overlaps.
func (m Masked) Touching(original ast.Span) []ast.Span {
	var touched []ast.Span
	first := sort.Search(len(m.masks), func(i int) bool { return m.masks[i].original.End > original.Start })
	for _, k := range m.masks[first:] {
		if k.original.Start >= original.End {
			break
		}
		touched = append(touched, k.original)
	}
	return touched
}
