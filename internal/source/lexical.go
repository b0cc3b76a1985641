package source

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// LineEnd returns where the line that holds the offset ends, and where the next
// starts. LF, CRLF and a lone CR each end a line.
func LineEnd(s string, offset int) (end, next int) {
	i := strings.IndexAny(s[offset:], "\r\n")
	if i < 0 {
		return len(s), len(s)
	}
	end = offset + i
	if strings.HasPrefix(s[end:], "\r\n") {
		return end, end + 2
	}
	return end, end + 1
}

// Skip returns the first offset from the given one whose byte is not in the set.
func Skip(s string, offset int, set string) int {
	return len(s) - len(strings.TrimLeft(s[offset:], set))
}

// Sets for [Skip].
const (
	Blanks     = " \t\f"
	Whitespace = Blanks + "\r\n"
)

// IsWordByte reports whether a name may hold the byte, as it may any outside ASCII.
func IsWordByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
}

// WordEnd returns the end of the word at an offset, or the offset if there is none.
func WordEnd(s string, offset int) int {
	for offset < len(s) && IsWordByte(s[offset]) {
		offset++
	}
	return offset
}
