package python

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
)

// token is a token of Python. Only as much is told apart as finding SQL needs.
type token struct {
	kind tokenKind
	// s is the token as written, a string's prefix and quotes included.
	s     string
	start int
	// width is 1, but for an opening bracket, where it counts the tokens up to and with its closer.
	width int
	// opener is 0, but for a closing bracket, where it counts the tokens back to its opener.
	opener int
}

type tokenKind uint8

const (
	wordToken tokenKind = iota // a name, keyword or number
	stringToken
	markToken
)

// tokens is a run of tokens whose brackets match.
type tokens []token

// index returns the first token outside brackets that is one of the given, or -1.
func (ts tokens) index(wanted ...string) int {
	for i := 0; i < len(ts); i += ts[i].width {
		if slices.Contains(wanted, ts[i].s) {
			return i
		}
	}
	return -1
}

// split cuts at each separator outside brackets.
func (ts tokens) split(separator string) []tokens {
	var parts []tokens
	for i := ts.index(separator); i >= 0; i = ts.index(separator) {
		parts, ts = append(parts, ts[:i]), ts[i+1:]
	}
	return append(parts, ts)
}

// word returns token i as written, or "" if there is none.
func (ts tokens) word(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].s
}

// inside returns what the bracket at i encloses.
func (ts tokens) inside(i int) tokens {
	return ts[i+1 : i+ts[i].width-1]
}

// words returns the names and keywords among the tokens.
func (ts tokens) words() []string {
	var words []string
	for _, t := range ts {
		if t.kind == wordToken {
			words = append(words, t.s)
		}
	}
	return words
}

func (ts tokens) end() int {
	last := ts[len(ts)-1]
	return last.start + len(last.s)
}

// maxBrackets is Python's own limit on nesting.
const maxBrackets = 200

// lexer cuts Python into logical lines.
type lexer struct {
	s  string
	at int
	// onComment and onMagic are told of what is not a token. A magic is a line of IPython's.
	onComment, onMagic func(start, end int)
}

// lexError says why, and from where, the text is not Python.
type lexError struct {
	at    int
	cause string
}

// line returns the next logical line, which is empty if it was blank, and its indentation.
func (l *lexer) line() (line tokens, indent int, err *lexError) {
	indent = source.Skip(l.s, l.at, source.Blanks) - l.at
	var open []int
	for l.at = source.Skip(l.s, l.at, source.Blanks); l.at < len(l.s); l.at = source.Skip(l.s, l.at, source.Blanks) {
		switch c, start := l.s[l.at], l.at; {
		case c == '\r' || c == '\n':
			_, l.at = source.LineEnd(l.s, start)
			if len(open) == 0 {
				return line, indent, nil
			}
		case c == '\\':
			_, l.at = source.LineEnd(l.s, start)
		case c == '#':
			l.at, _ = source.LineEnd(l.s, start)
			l.onComment(start, l.at)
		case opensMagic(c, line):
			l.at, _ = source.LineEnd(l.s, start)
			l.onMagic(start, l.at)
		default:
			t, ok := l.token()
			if !ok {
				return nil, 0, &lexError{start, "this string does not end"}
			}
			line = append(line, t)
			open, err = matchBracket(line, open)
			if err != nil {
				return nil, 0, err
			}
		}
	}
	if len(open) > 0 {
		return nil, 0, &lexError{line[open[0]].start, "this bracket is not closed"}
	}
	return line, indent, nil
}

// opensMagic reports whether a byte starts a line of IPython's, after these tokens.
func opensMagic(c byte, before tokens) bool {
	mayStart := len(before) == 0 || before.word(len(before)-1) == "="
	return mayStart && (c == '%' || c == '!' || c == '?')
}

// matchBracket takes the line's last token into account, and returns the brackets then open.
func matchBracket(line tokens, open []int) ([]int, *lexError) {
	last := len(line) - 1
	switch line[last].s {
	case "(", "[", "{":
		if len(open) == maxBrackets {
			return nil, &lexError{line[last].start, "brackets nest deeper than Python's limit of 200"}
		}
		return append(open, last), nil
	case ")", "]", "}":
		if len(open) == 0 {
			return nil, &lexError{line[last].start, "this bracket closes nothing"}
		}
		opener := open[len(open)-1]
		line[opener].width, line[last].opener = last-opener+1, last-opener
		return open[:len(open)-1], nil
	}
	return open, nil
}

func (l *lexer) token() (token, bool) {
	start, kind := l.at, markToken
	switch literal, isString := literalAt(l.s, start); {
	case isString:
		kind, l.at = stringToken, literal.end(l.s, 0)
		if l.at < 0 {
			return token{}, false
		}
	case source.IsWordByte(l.s[start]):
		kind, l.at = wordToken, source.WordEnd(l.s, start)
	case strings.HasPrefix(l.s[start+1:], "=") && strings.IndexByte("+-*/%&|^@<>=!:", l.s[start]) >= 0:
		l.at += 2
	default:
		l.at++
	}
	return token{kind: kind, s: l.s[start:l.at], start: start, width: 1}, true
}
