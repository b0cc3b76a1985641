package python

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/source"
)

// literal is the opening of a Python string.
type literal struct {
	quote string
	// body is the offset after the opening quote.
	body           int
	raw, formatted bool
	// isText is false for bytes and t-strings, which spark.sql does not take.
	isText bool
}

func literalAt(s string, at int) (literal, bool) {
	quote := source.WordEnd(s, at)
	isQuote := quote < len(s) && (s[quote] == '\'' || s[quote] == '"')
	if !isQuote || quote-at > len("rb") {
		return literal{}, false
	}
	prefix := strings.ToLower(s[at:quote])
	if strings.Trim(prefix, "rbuft") != "" {
		return literal{}, false
	}
	l := literal{
		quote:     s[quote : quote+1],
		raw:       strings.Contains(prefix, "r"),
		formatted: strings.ContainsAny(prefix, "ft"),
		isText:    !strings.ContainsAny(prefix, "bt"),
	}
	if rest := s[quote:]; strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''") {
		l.quote = rest[:3]
	}
	l.body = quote + len(l.quote)
	return l, true
}

// end returns the offset after the closing quote, or -1. Depth counts the fields around the string.
func (l literal) end(s string, depth int) int {
	for at := l.body; 0 <= at && at < len(s); {
		switch c := s[at]; {
		case strings.HasPrefix(s[at:], l.quote):
			return at + len(l.quote)
		case len(l.quote) == 1 && (c == '\r' || c == '\n'):
			return -1
		case c == '\\':
			at += l.backslashSize(s[at:])
		case l.formatted && strings.HasPrefix(s[at:], "{{"):
			at += 2
		case l.formatted && c == '{':
			at = fieldEnd(s, at, depth+1)
		default:
			at++
		}
	}
	return -1
}

// backslashSize returns how many bytes a backslash keeps from having their usual meaning, itself included.
func (l literal) backslashSize(s string) int {
	switch {
	case strings.HasPrefix(s, "\\\r\n"):
		return 3
	case l.formatted && (strings.HasPrefix(s, `\{`) || strings.HasPrefix(s, `\}`)):
		return 1
	}
	return 2
}

// fieldEnd returns the offset after an f-string's field, or -1. Since Python
// 3.12 a field may hold any expression, with strings in the same quotes.
func fieldEnd(s string, start, depth int) int {
	brackets, inSpec := 0, false
	for at := start + 1; 0 <= at && at < len(s) && depth <= maxBrackets; {
		switch c := s[at]; {
		case c == '}' && brackets == 0:
			return at + 1
		case inSpec && c == '{':
			at = fieldEnd(s, at, depth+1)
		case inSpec:
			at++
		case c == '#':
			at, _ = source.LineEnd(s, at)
		case c == '\'' || c == '"' || source.IsWordByte(c):
			if nested, ok := literalAt(s, at); ok {
				at = nested.end(s, depth)
			} else {
				at = source.WordEnd(s, at)
			}
		default:
			brackets += strings.Count("([{", s[at:at+1]) - strings.Count(")]}", s[at:at+1])
			inSpec = c == ':' && brackets == 0
			at++
		}
	}
	return -1
}

// addLiteral appends the value of a string token, and reports whether it is text.
func addLiteral(b *source.Builder, code string, t token) bool {
	l, _ := literalAt(code, t.start)
	s := code[:t.start+len(t.s)-len(l.quote)]
	special := `\`
	if l.formatted {
		special = `\{}`
	}
	for at := l.body; at < len(s); {
		plain := strings.IndexAny(s[at:], special)
		if plain < 0 {
			plain = len(s) - at
		}
		b.Copy(at, at+plain)
		at += plain
		if at < len(s) {
			at = addSpecial(b, l, s, at)
		}
	}
	return l.isText
}

// addSpecial appends the escape or field at an offset of a literal's body, and returns where it ends.
func addSpecial(b *source.Builder, l literal, s string, at int) int {
	rest := s[at:]
	switch {
	case strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}"):
		b.Unescaped(rest[:1], at, at+2)
		return at + 2
	case rest[0] == '{':
		end := fieldEnd(s, at, 0)
		if end < 0 {
			end = len(s)
		}
		addHole(b, s[at:end], at, end)
		return end
	case rest[0] == '\\' && !l.raw:
		if value, size := unescape(rest); size > 0 {
			b.Unescaped(value, at, at+size)
			return at + size
		}
	}
	b.Copy(at, at+1)
	return at + 1
}

var numericEscape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\\(?:[0-7]{1,3}|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|N\{[\w -]+\})`)
})

// unescape decodes the escape that opens s. The size is 0 where Python keeps the backslash.
func unescape(s string) (value string, size int) {
	if len(s) < 2 {
		return "", 0
	}
	if s[1] == '\r' || s[1] == '\n' {
		_, size = source.LineEnd(s, 1)
		return "", size
	}
	if i := strings.IndexByte(`\'"abfnrtv`, s[1]); i >= 0 {
		return "\\'\"\a\b\f\n\r\t\v"[i : i+1], 2
	}
	escape := numericEscape().FindString(s)
	if escape == "" {
		return "", 0
	}
	digits, base := escape[2:], 16
	if s[1] <= '7' {
		digits, base = escape[1:], 8
	}
	code, err := strconv.ParseInt(digits, base, 32)
	if err != nil {
		// \N{...} needs Unicode's table of names, and is only met in SQL's strings.
		return "\ufffd", len(escape)
	}
	return string(rune(code)), len(escape)
}

// addHole appends a ${...} for a stretch of the code, named after the expression that fills it.
func addHole(b *source.Builder, expression string, from, to int) {
	const longest = 40
	expression, _, _ = strings.Cut(secret.MaskURLs(expression), ":")
	expression, _, _ = strings.Cut(expression, "!")
	words := strings.FieldsFunc(expression, func(r rune) bool { return r != '.' && (r >= 0x80 || !source.IsWordByte(byte(r))) })
	name := strings.Join(words, "_")
	if name == "" {
		name = "value"
	}
	b.Hole("${"+name[:min(len(name), longest)]+"}", from, to)
}
