// Package scan turns SQL text into the grammar's tokens, and finds where statements end.
package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// scanner reads one token at a time, with no regard to its neighbours. A string, quoted name or
// comment that is never closed is a STRAY_CHARACTER of its opening mark.
type scanner struct {
	text     string
	position int
	// doubleQuoted is the type of "text".
	doubleQuoted descent.TokenType
	keywords     *keywordTable
	// unclosed records the marks that have no partner in the rest of the text, so that none is sought twice.
	unclosed struct{ single, double, back, dollar bool }
}

func newScanner(text string) scanner {
	return scanner{text: text, doubleQuoted: gen.STRING_LITERAL, keywords: keywords()}
}

func (s *scanner) at(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

// next returns the type and start of the next token, and moves to its end.
func (s *scanner) next() (descent.TokenType, int) {
	s.skipBlanks()
	start := s.position
	if start == len(s.text) {
		return gen.EOF, start
	}
	c, after := s.text[start], s.at(start+1)
	var tokenType descent.TokenType
	switch {
	case c|0x20 == 'r' && (after == '\'' || after == '"'):
		tokenType, s.position = s.rawString(start)
	case isDigit(c) || c == '.' && isDigit(after):
		tokenType, s.position = s.number(start)
	case IsWordByte(c) || c >= utf8.RuneSelf:
		tokenType, s.position = s.word(start)
	case c == '\'':
		tokenType, s.position = s.quoted(start, gen.STRING_LITERAL, &s.unclosed.single)
	case c == '"':
		tokenType, s.position = s.quoted(start, s.doubleQuoted, &s.unclosed.double)
	case c == '`':
		tokenType, s.position = s.quoted(start, gen.QUOTED_WORD, &s.unclosed.back)
	case c == '$':
		tokenType, s.position = s.dollarString(start)
	default:
		var size int
		tokenType, size = symbol(c, after, s.at(start+2))
		s.position += size
	}
	return tokenType, start
}

func (s *scanner) skipBlanks() {
	text, i := s.text, s.position
	for i < len(text) {
		c, end := text[i], i
		switch {
		case c == ' ' || '\t' <= c && c <= '\r':
			end++
		case c == '-' || c == '/':
			end = s.commentEnd(i)
		case c >= utf8.RuneSelf:
			if r, size := utf8.DecodeRuneInString(text[i:]); isBlank(r) {
				end += size
			}
		}
		if end == i {
			break
		}
		i = end
	}
	s.position = i
}

func isBlank(r rune) bool {
	return strings.ContainsRune("\t\n\v\f\r\u2028", r) || unicode.Is(unicode.Zs, r)
}

// commentEnd returns i if no comment starts there.
func (s *scanner) commentEnd(i int) int {
	switch {
	case s.at(i) == '-' && s.at(i+1) == '-':
		return lineCommentEnd(s.text, i)
	case s.at(i) == '/' && s.at(i+1) == '*' && s.at(i+2) != '+':
		return blockCommentEnd(s.text, i)
	}
	return i
}

func lineCommentEnd(text string, i int) int {
	for ; i < len(text); i++ {
		if text[i] == '\r' || text[i] == '\n' && text[i-1] != '\\' {
			break
		}
	}
	return i
}

// blockCommentEnd returns start if the comment is never closed. Comments nest; a hint in one does not.
func blockCommentEnd(text string, start int) int {
	depth := 0
	for i := start; i+1 < len(text); i++ {
		switch pair := text[i : i+2]; {
		case pair == "/*" && !strings.HasPrefix(text[i+2:], "+"):
			depth++
			i++
		case pair == "*/":
			i++
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return start
}

func (s *scanner) quoted(start int, tokenType descent.TokenType, unclosed *bool) (descent.TokenType, int) {
	quote := s.text[start]
	for i := start + 1; i < len(s.text) && !*unclosed; i++ {
		switch c := s.text[i]; {
		case c == '\\' && quote != '`', c == quote && s.at(i+1) == quote:
			i++
		case c == quote:
			return tokenType, i + 1
		}
	}
	*unclosed = true
	return gen.STRAY_CHARACTER, start + 1
}

func (s *scanner) rawString(start int) (descent.TokenType, int) {
	body := start + len("r'")
	if length := strings.IndexByte(s.text[body:], s.text[start+1]); length >= 0 {
		return gen.STRING_LITERAL, body + length + 1
	}
	return gen.WORD, start + 1
}

// dollarString reads $tag$ text $tag$.
func (s *scanner) dollarString(start int) (descent.TokenType, int) {
	body := start + 1
	for isLetter(s.at(body)) {
		body++
	}
	if s.at(body) == '$' && !s.unclosed.dollar {
		tag := s.text[start : body+1]
		if length := strings.Index(s.text[body+1:], tag); length >= 0 {
			return gen.DOLLAR_STRING, body + 1 + length + len(tag)
		}
		s.unclosed.dollar = true
	}
	return gen.STRAY_CHARACTER, start + 1
}

// number reads a number, or a word that starts with digits, whichever is longer.
func (s *scanner) number(start int) (descent.TokenType, int) {
	whole := s.digits(start)
	if s.at(whole) == '.' {
		fraction := s.digits(whole + 1)
		if end := s.numberSuffix(fraction); !IsWordByte(s.at(end)) {
			if end > fraction {
				return gen.OTHER_NUMBER, end
			}
			return gen.DECIMAL_LITERAL, end
		}
		if whole == start {
			return gen.DOT, start + 1
		}
		return gen.INTEGER_LITERAL, whole
	}
	end := s.numberSuffix(whole)
	if c := s.at(whole) | 0x20; c == 'l' || c == 's' || c == 'y' {
		end++
	}
	if wordType, wordEnd := s.word(start); wordEnd > end {
		return wordType, wordEnd
	}
	if end > whole {
		return gen.OTHER_NUMBER, end
	}
	return gen.INTEGER_LITERAL, end
}

func (s *scanner) digits(i int) int {
	for isDigit(s.at(i)) {
		i++
	}
	return i
}

// numberSuffix skips an exponent, then F, D or BD.
func (s *scanner) numberSuffix(i int) int {
	if s.at(i)|0x20 == 'e' {
		exponent := i + 1
		if s.at(exponent) == '+' || s.at(exponent) == '-' {
			exponent++
		}
		if end := s.digits(exponent); end > exponent {
			i = end
		}
	}
	switch c := s.at(i) | 0x20; {
	case c == 'f' || c == 'd':
		return i + 1
	case c == 'b' && s.at(i+1)|0x20 == 'd':
		return i + 2
	}
	return i
}

func (s *scanner) word(start int) (descent.TokenType, int) {
	text, end := s.text, start
	for end < len(text) && IsWordByte(text[end]) {
		end++
	}
	if s.at(end) >= utf8.RuneSelf || strings.HasPrefix(text[end:], "://") {
		return s.unusualWord(start, end)
	}
	return s.keywords.lookup(text[start:end]), end
}

// unusualWord goes on with a word that has a hole in it, or one that Spark scans only to refuse: a URL,
// or a word with letters beyond ASCII.
func (s *scanner) unusualWord(start, plainEnd int) (descent.TokenType, int) {
	end, punctuation := plainEnd, "_"
	if strings.HasPrefix(s.text[end:], "://") {
		end, punctuation = end+len(":"), "_#%&-./=?"
	}
	for end < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[end:])
		if !unicode.IsLetter(r) && !isDigit(s.text[end]) && !strings.ContainsRune(punctuation+ast.Hole, r) {
			if end == start {
				return gen.STRAY_CHARACTER, start + size
			}
			break
		}
		end += size
	}
	if ast.HasHole(s.text[start:end]) {
		return gen.HOLE, end
	}
	return s.keywords.lookup(s.text[start:end]), end
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsWordByte reports whether c is an ASCII letter, a digit or an underscore.
func IsWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }

// IsPlainWord reports whether text is nothing but ASCII letters, digits and underscores.
func IsPlainWord(text string) bool {
	for i := range len(text) {
		if !IsWordByte(text[i]) {
			return false
		}
	}
	return text != ""
}
