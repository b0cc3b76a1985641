package secret

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// token takes any index: before the first token there is an empty one, and after the last is EOF again.
func (f *finder) token(i int) descent.Token {
	if i < 0 {
		return descent.Token{Type: gen.EOF}
	}
	return f.tokens[min(i, len(f.tokens)-1)]
}

func (f *finder) is(i int) descent.TokenType { return f.token(i).Type }

func (f *finder) spelling(i int) string { return f.between(i, i+1) }

// between returns the text of the tokens from first up to end.
func (f *finder) between(first, end int) string {
	return f.text[f.token(first).Start:f.token(end-1).End]
}

// touches reports whether nothing stands between a token and the one before it.
func (f *finder) touches(i int) bool { return f.token(i).Start == f.token(i-1).End }

func (f *finder) isString(i int) bool {
	return f.is(i) == gen.STRING_LITERAL || f.is(i) == gen.DOLLAR_STRING
}

func (f *finder) isQuoted(i int) bool { return f.isString(i) || f.is(i) == gen.QUOTED_WORD }

func (f *finder) isStrayQuote(i int) bool {
	return f.is(i) == gen.STRAY_CHARACTER && strings.ContainsAny(f.spelling(i), "'\"`")
}

func (f *finder) isNumber(i int) bool {
	t := f.is(i)
	return t == gen.INTEGER_LITERAL || t == gen.DECIMAL_LITERAL || t == gen.OTHER_NUMBER
}

// bodyBounds returns the place of what is between the quotes of a token.
func (f *finder) bodyBounds(i int) (start, end int) {
	text, opening, closing := f.spelling(i), 1, 1
	switch text[0] {
	case '$':
		opening = 1 + strings.IndexByte(text[1:], '$') + 1
		closing = opening
	case 'r', 'R':
		opening = len("r'")
	}
	return int(f.tokens[i].Start) + opening, int(f.tokens[i].End) - closing
}

func (f *finder) body(i int) string {
	start, end := f.bodyBounds(i)
	return f.text[start:end]
}
