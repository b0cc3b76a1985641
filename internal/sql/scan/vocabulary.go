package scan

import (
	"slices"
	"sync"

	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// Keywords returns the grammar's keywords, in upper case and sorted.
func Keywords() []string { return slices.Clone(gen.TokenNames[gen.WORD+1:]) }

// IsWord reports whether a token is a keyword or another word, quoted or not.
func IsWord(t descent.TokenType) bool { return t >= gen.QUOTED_WORD }

func isAny(t descent.TokenType, types ...descent.TokenType) bool { return slices.Contains(types, t) }

// keywordTable is a hash table with open addressing. A map would need each word copied into upper case.
type keywordTable [4096]descent.TokenType

var keywords = sync.OnceValue(func() *keywordTable {
	var table keywordTable
	for keyword := gen.WORD + 1; int(keyword) < len(gen.TokenNames); keyword++ {
		*table.slot(gen.TokenNames[keyword]) = keyword
	}
	return &table
})

func (t *keywordTable) lookup(word string) descent.TokenType { return max(*t.slot(word), gen.WORD) }

func (t *keywordTable) slot(word string) *descent.TokenType {
	const size = uint(len(t))
	hash := uint(len(word))*1021 + uint(word[0]|0x20)*131 + uint(word[len(word)/2]|0x20)*37 + uint(word[len(word)-1]|0x20)
	for t[hash%size] != 0 && !isKeyword(word, gen.TokenNames[t[hash%size]]) {
		hash++
	}
	return &t[hash%size]
}

func isKeyword(word, keyword string) bool {
	if len(word) != len(keyword) {
		return false
	}
	for i := range len(word) {
		if word[i]&^0x20 != keyword[i] {
			return false
		}
	}
	return true
}

var oneByteSymbols = [128]descent.TokenType{
	';': gen.SEMICOLON, '(': gen.LEFT_PAREN, ')': gen.RIGHT_PAREN, '[': gen.LEFT_BRACKET, ']': gen.RIGHT_BRACKET,
	',': gen.COMMA, '.': gen.DOT, ':': gen.COLON, '?': gen.QUESTION, '=': gen.EQUALS, '<': gen.LESS, '>': gen.GREATER,
	'+': gen.PLUS, '-': gen.DASH, '*': gen.STAR, '/': gen.SLASH, '%': gen.MODULO, '~': gen.TILDE, '!': gen.BANG,
	'&': gen.AMPERSAND, '^': gen.CARET, '|': gen.BAR, '@': gen.AT_SIGN,
}

// symbol returns the type and length of the longest symbol that starts with three bytes, the first ASCII.
func symbol(first, second, third byte) (descent.TokenType, int) {
	switch string([]byte{first, second, third}) {
	case "<=>":
		return gen.COMPARISON, 3
	case ">>>":
		return gen.SHIFT, 3
	case "/*+":
		return gen.HINT_START, 3
	}
	switch string([]byte{first, second}) {
	case "<=", ">=", "!=", "!<", "!>":
		return gen.COMPARISON, 2
	case "<<", ">>":
		return gen.SHIFT, 2
	case "==":
		return gen.EQUALS, 2
	case "<>":
		return gen.LESS_GREATER, 2
	case "||":
		return gen.DOUBLE_BAR, 2
	case "|>":
		return gen.PIPE, 2
	case "::":
		return gen.DOUBLE_COLON, 2
	case "->":
		return gen.ARROW, 2
	case "=>":
		return gen.FAT_ARROW, 2
	case "@v", "@V":
		return gen.AT_VERSION, 2
	case "*/":
		return gen.HINT_END, 2
	case "/*": // a comment that is closed never gets here
		return gen.STRAY_CHARACTER, 2
	}
	if single := oneByteSymbols[first]; single != 0 {
		return single, 1
	}
	return gen.STRAY_CHARACTER, 1
}
