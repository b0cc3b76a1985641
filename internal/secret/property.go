package secret

import (
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
)

// property finds the value of a key, which is the tokens from first up to next,
// if the key is secret. It returns the index of the token to go on with.
func (f *finder) property(key string, first, next int) int {
	if !IsKey(key) || f.isClause(key, next) {
		return next
	}
	isAssigned, bracket := f.is(next) == gen.EQUALS, f.innermost()
	switch {
	case f.is(next) == gen.FAT_ARROW:
		return f.value(next+1, argumentValue)
	case bracket.kind == mapArguments && bracket.commas%2 == 0 && f.isString(first) && f.is(next) == gen.COMMA:
		f.brackets[len(f.brackets)-1].commas++
		return f.value(next+1, argumentValue)
	case isAssigned && (f.inList() || f.inComment):
		return f.value(next+1, propertyValue)
	case f.inList():
		return f.value(next, propertyValue)
	// What is left is in a list that was not recognised, or is another database's SQL.
	case isAssigned && !f.compares && f.startsString(next+1):
		return f.value(next+1, doubtfulValue)
	case f.is(next) == gen.DEFAULT && f.isString(next+1):
		return f.value(next+1, doubtfulValue)
	case f.declaresString(next):
		return f.value(next+2, doubtfulValue)
	case f.startsString(next) && f.is(first-1) != gen.IN && f.is(first-1) != gen.FROM:
		return f.value(next, doubtfulValue)
	}
	return next
}

// isClause reports whether what looks like a key is CREDENTIAL, with a list or the name of a stored one after it.
func (f *finder) isClause(key string, next int) bool {
	opensList := f.is(next) == gen.LEFT_PAREN || f.is(next) == gen.EQUALS && f.is(next+1) == gen.LEFT_PAREN
	isNamed := scan.IsWord(f.is(next)) && isOneOf(f.spelling(next-3), "with", "storage")
	return isOneOf(key, listOpeners...) && (opensList || isNamed)
}

// declaresString reports whether the tokens from one on are STRING DEFAULT '...' or STRING = '...'.
func (f *finder) declaresString(i int) bool {
	assigns := f.is(i+1) == gen.DEFAULT || f.is(i+1) == gen.EQUALS
	return assigns && isOneOf(f.spelling(i), "string") && f.isString(i+2)
}

func (f *finder) startsString(i int) bool {
	if f.isString(i) {
		return !f.touches(i) || !f.inComment // The quote in "the token's value" starts none.
	}
	return f.isStrayQuote(i) && (!f.touches(i) || f.is(i-1) == gen.EQUALS)
}

// valueKind says where the value of a secret key stands.
type valueKind int

const (
	// argumentValue is an expression, of which only the strings that make up a text are secret: max_tokens => 100 is not.
	argumentValue valueKind = iota
	// propertyValue is meant to be a constant, so a word in it is a secret that lacks its quotes.
	propertyValue
	// doubtfulValue is a string that may be mere data.
	doubtfulValue
)

// value adds the secrets in the value that starts at a token, and returns the index of the token after it.
func (f *finder) value(i int, kind valueKind) int {
	if isOneOf(f.spelling(i), "secret", "try_secret") && f.is(i+1) == gen.LEFT_PAREN {
		return i + 1 // it only says where the secret is kept
	}
	if kind == propertyValue && !f.isString(i) && !f.isStrayQuote(i) && !f.isCall(i) {
		return f.bareValue(i)
	}
	for first, depth := i, 0; ; i++ {
		switch t := f.is(i); {
		case f.isMisquoted(i):
			f.found = append(f.found, stretch{start: int(f.tokens[i].Start) + 1, end: len(f.text), needed: true})
			return len(f.tokens) - 1
		case f.isString(i):
			// A typed literal, such as X'AB', must keep its form.
			isTyped := i > first && isOneOf(f.spelling(i-1), "x", "date", "time", "timestamp", "interval")
			f.literal(i, isTyped || kind == doubtfulValue)
		case kind == propertyValue && depth == 0 && f.isString(i-1) && scan.IsWord(t):
			return f.bareValue(i) // the quote closed too soon
		case kind == doubtfulValue, t == gen.EOF, t == gen.SEMICOLON, t == gen.SELECT, depth == 0 && (t == gen.COMMA || t == gen.RIGHT_PAREN):
			return i
		case kind == argumentValue && f.opensOtherThanText(i):
			i = f.closing(i) // a string in there may be a name or a schema
		case t == gen.LEFT_PAREN:
			depth++
		case t == gen.RIGHT_PAREN:
			depth--
		}
	}
}

var textFunctions = []string{"concat", "concat_ws", "format_string", "base64", "unbase64", "unhex", "coalesce", "trim", "cast", "string"}

func (f *finder) opensOtherThanText(i int) bool {
	return f.is(i) == gen.LEFT_BRACKET || f.isCall(i-1) && !isOneOf(f.spelling(i-1), textFunctions...)
}

// closing returns the index of the bracket that closes the one at a token, or of the last token if none does.
func (f *finder) closing(open int) int {
	for i, depth := open, 0; ; i++ {
		switch f.is(i) {
		case gen.LEFT_PAREN, gen.LEFT_BRACKET:
			depth++
		case gen.RIGHT_PAREN, gen.RIGHT_BRACKET:
			depth--
		}
		if depth == 0 || f.is(i+1) == gen.EOF {
			return i
		}
		if f.isQuoted(i) {
			f.quoted(i)
		}
	}
}

func (f *finder) isCall(i int) bool { return scan.IsWord(f.is(i)) && f.is(i+1) == gen.LEFT_PAREN }

// bareValue adds a value that has no quotes: a number, a variable or a mistake.
func (f *finder) bareValue(first int) int {
	end := first
	for t := f.is(end); t != gen.EOF && t != gen.COMMA && t != gen.RIGHT_PAREN; t = f.is(end) {
		end++
	}
	isOneToken := end == first+1
	if end == first || isOneToken && isOneOf(f.spelling(first), "true", "false", "null") {
		return end
	}
	f.found = append(f.found, stretch{
		start: int(f.tokens[first].Start), end: int(f.tokens[end-1].End), bare: true,
		needed: f.usesValues || !isOneToken || !f.isNumber(first),
	})
	return end
}

// literal adds all that is between the quotes of a string.
func (f *finder) literal(i int, needed bool) {
	start, end := f.bodyBounds(i)
	f.found = append(f.found, stretch{start: start, end: end, needed: needed || f.usesValues})
}
