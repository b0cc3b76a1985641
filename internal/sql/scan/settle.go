package scan

import (
	"iter"

	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// settle gives a type of its own to each token that its neighbours tell apart; grammar/symbols.txt lists
// them. Any keyword can be a name, so without this prediction would often read a whole nested construct
// before it chose, at a cost that is quadratic in depth. It runs from right to left: what follows a token
// is settled before it.
func (t *Tokenizer) settle(o Options) {
	for i := len(t.tokens) - 2; i >= 0; i-- {
		t.Step()
		token := &t.tokens[i]
		isKeyword := token.Type > gen.WORD && token.Type != gen.IDENTIFIER
		if isKeyword && t.at(i-1) == gen.DOT && t.at(i-2) != gen.INTEGER_LITERAL {
			token.Type = gen.WORD
		}
		if token.Type == gen.FOR && precedesStatement(t.at(i-1)) {
			t.settleLoop(i)
		}
		if token.Type != gen.WORD {
			if special, isSpecial := t.specialType(i, o); isSpecial {
				token.Type = special
			}
		}
	}
}

// specialType returns the other type that the token at i can have, and whether it has it.
func (t *Tokenizer) specialType(i int, o Options) (descent.TokenType, bool) {
	switch t.tokens[i].Type {
	case gen.LEFT_PAREN:
		return t.parenType(i), true
	case gen.CASE:
		return t.caseType(i), true
	case gen.NOT:
		beforeName := IsWord(t.at(i+1)) && !t.startsOperand(i+2) // an operator word with no operand of its own
		return gen.NEGATION, beforeName || t.startsOperand(i+1)
	case gen.BANG:
		return gen.NEGATION, o.BangIsNot
	case gen.INTERVAL:
		return gen.COUNTED_INTERVAL, t.startsInterval(i + 1)
	case gen.IDENTIFIER:
		end := t.skipText(i + 2)
		enclosesText := t.at(i+1) == gen.LEFT_PAREN && end > i+2 && t.at(end) == gen.RIGHT_PAREN
		return gen.LITERAL_IDENTIFIER, enclosesText && !o.LegacyIdentifierClause
	case gen.UNION, gen.INTERSECT, gen.EXCEPT, gen.MINUS:
		isName := t.at(i-1) == gen.AS || precedesName(t.at(i-1))
		return gen.SET_OPERATOR, !isName && t.at(i+1) == gen.SELECT && t.startsSelectList(i+2)
	case gen.DISTINCT, gen.ALL:
		return gen.QUANTIFIER, t.isQuantifier(i)
	case gen.VALUES:
		return gen.VALUES_OF_ROWS, t.at(i+1) == gen.LEFT_PAREN && !precedesName(t.at(i-1))
	case gen.BAR:
		return gen.PIPE, startsPipeOperator(t.at(i + 1))
	}
	return 0, false
}

func (t *Tokenizer) at(i int) descent.TokenType {
	if i < 0 || i >= len(t.tokens) {
		return gen.EOF
	}
	return t.tokens[i].Type
}

// level yields the tokens from i to the end of the enclosing brackets, stepping over nested ones.
func (t *Tokenizer) level(i int) iter.Seq2[int, descent.TokenType] {
	return func(yield func(int, descent.TokenType) bool) {
		for ; ; i = int(t.closers[i]) + 1 {
			next := t.at(i)
			if isAny(next, gen.EOF, gen.RIGHT_PAREN, gen.RIGHT_BRACKET, gen.SEMICOLON) || !yield(i, next) {
				return
			}
		}
	}
}

func (t *Tokenizer) startsOperand(i int) bool {
	switch next := t.at(i); next {
	case gen.LEFT_PAREN, gen.QUERY_PAREN, gen.STRING_LITERAL, gen.INTEGER_LITERAL, gen.DECIMAL_LITERAL, gen.OTHER_NUMBER,
		gen.PLUS, gen.DASH, gen.TILDE, gen.BANG, gen.COLON, gen.QUESTION, gen.NEGATION, gen.LITERAL_IDENTIFIER,
		gen.SEARCHED_CASE, gen.SIMPLE_CASE, gen.COUNTED_INTERVAL, gen.VALUES_OF_ROWS:
		return true
	case gen.NOT:
		return !isOperatorWord(t.at(i + 1))
	case gen.AS, gen.IN:
		return false
	default:
		// The other operator words are also functions, as in like(a, b).
		return IsWord(next) && (!isOperatorWord(next) || t.at(i+1) == gen.LEFT_PAREN)
	}
}

func (t *Tokenizer) startsSelectList(i int) bool {
	return t.startsOperand(i) || isAny(t.at(i), gen.STAR, gen.HINT_START, gen.QUANTIFIER)
}

func (t *Tokenizer) isQuantifier(i int) bool {
	switch t.at(i - 1) {
	case gen.SELECT, gen.HINT_END:
		isLastItem := t.at(i+1) == gen.FROM && t.at(i+2) != gen.FROM && t.startsOperand(i+2) // SELECT all FROM t
		beforeName := isOperatorWord(t.at(i+1)) && isAny(t.at(i+2), gen.COMMA, gen.FROM)     // SELECT ALL like, b
		return beforeName || t.startsSelectList(i+1) && !isLastItem
	case gen.LEFT_PAREN:
		beforeName := IsWord(t.at(i+1)) && t.at(i+2) == gen.RIGHT_PAREN
		return endsOperand(t.at(i-2)) && (beforeName || t.startsSelectList(i+1))
	}
	return false
}

// settleLoop finds the DO of the FOR that starts a statement at i.
func (t *Tokenizer) settleLoop(i int) {
	for j, next := range t.level(i + 1) {
		before := t.at(j - 1)
		if next == gen.LOOP_DO || next == gen.FOR && precedesStatement(before) {
			return
		}
		mayEndQuery := endsOperand(before) || isAny(before, gen.STAR, gen.ALL)
		if next == gen.DO && mayEndQuery && t.at(j+1) != gen.DO {
			t.tokens[j].Type = gen.LOOP_DO
			return
		}
	}
}

func precedesStatement(t descent.TokenType) bool {
	return isAny(t, gen.SEMICOLON, gen.COLON, gen.BEGIN, gen.ATOMIC, gen.THEN, gen.ELSE, gen.DO, gen.LOOP, gen.REPEAT)
}

func (t *Tokenizer) caseType(i int) descent.TokenType {
	if t.at(i+1) == gen.WHEN && t.at(i+2) != gen.WHEN {
		return gen.SEARCHED_CASE
	}
	beforeName := IsWord(t.at(i+1)) && t.at(i+2) == gen.WHEN
	if !beforeName && !t.startsOperand(i+1) {
		return gen.CASE
	}
	for j, next := range t.level(i + 1) {
		switch next {
		case gen.WHEN, gen.SEARCHED_CASE, gen.SIMPLE_CASE:
			return gen.SIMPLE_CASE
		case gen.CASE:
			if t.at(j+1) == gen.WHEN {
				return gen.SIMPLE_CASE
			}
			return gen.CASE
		case gen.COMMA:
			return gen.CASE
		case gen.THEN, gen.ELSE, gen.AS, gen.FROM, gen.WHERE, gen.END:
			if t.at(j+1) != gen.WHEN && t.at(j-1) != gen.DISTINCT {
				return gen.CASE
			}
		}
	}
	return gen.CASE
}

// skipText steps over adjacent strings and parameter markers, up to more than anyone writes.
func (t *Tokenizer) skipText(i int) int {
	const maxPieces = 100
	for range maxPieces {
		switch next := t.at(i); {
		case next == gen.STRING_LITERAL || next == gen.QUESTION:
			i++
		case next == gen.COLON && IsWord(t.at(i+1)):
			i += 2
		default:
			return i
		}
	}
	return i
}

func (t *Tokenizer) startsInterval(i int) bool {
	if t.at(i) == gen.PLUS || t.at(i) == gen.DASH {
		i++
	}
	unit := t.skipText(i)
	if next := t.at(i); next == gen.INTEGER_LITERAL || next == gen.DECIMAL_LITERAL || next == gen.HOLE {
		unit++
	}
	switch t.at(unit) {
	case gen.YEAR, gen.YEARS, gen.MONTH, gen.MONTHS, gen.WEEK, gen.WEEKS, gen.DAY, gen.DAYS, gen.HOUR, gen.HOURS,
		gen.MINUTE, gen.MINUTES, gen.SECOND, gen.SECONDS, gen.MILLISECOND, gen.MILLISECONDS,
		gen.MICROSECOND, gen.MICROSECONDS, gen.NANOSECOND, gen.NANOSECONDS:
		return unit > i
	}
	return false
}

func precedesName(t descent.TokenType) bool {
	return isAny(t, gen.TABLE, gen.VIEW, gen.FUNCTION, gen.EXISTS, gen.INTO, gen.OVERWRITE, gen.WITH)
}

// startsPipeOperator reports whether a word makes the | before it a pipe.
func startsPipeOperator(t descent.TokenType) bool {
	return isAny(t, gen.SELECT, gen.EXTEND, gen.SET, gen.DROP, gen.AS, gen.WHERE, gen.AGGREGATE, gen.PIVOT, gen.UNPIVOT, gen.TABLESAMPLE,
		gen.JOIN, gen.INNER, gen.CROSS, gen.LEFT, gen.RIGHT, gen.FULL, gen.NATURAL, gen.SEMI, gen.ANTI, gen.LATERAL,
		gen.UNION, gen.INTERSECT, gen.EXCEPT, gen.MINUS, gen.SET_OPERATOR, gen.ORDER, gen.CLUSTER, gen.DISTRIBUTE, gen.SORT,
		gen.LIMIT, gen.OFFSET, gen.WINDOW)
}
