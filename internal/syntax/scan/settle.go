package scan

import (
	"iter"

	"sqlpath.example/sqlpath.git/internal/syntax/descent"
	"sqlpath.example/sqlpath.git/internal/syntax/gen"
)

// settle gives a type of its own to each token that its neighbours tell apart; grammar/symbols.txt lists
// them. Any keyword can be a name, so without this prediction would often read a whole nested construct
// before it chose, at a cost that is quadratic in depth. It runs from right to left: what follows a token
// is settled before it.
func (t *Tokenizer) settle(o Options) {
	for i := len(t.tokens) - 2; i >= 0; i-- {
		token := &t.tokens[i]
		if token.Type > gen.WORD && t.at(i-1) == gen.DOT && t.at(i-2) != gen.INTEGER_LITERAL && token.Type != gen.IDENTIFIER {
			token.Type = gen.WORD
		}
		switch token.Type {
		case gen.LEFT_PAREN:
			token.Type = t.parenType(i)
		case gen.NOT:
			if t.startsOperand(i + 1) {
				token.Type = gen.NEGATION
			}
		case gen.BANG:
			if o.BangIsNot {
				token.Type = gen.NEGATION
			}
		case gen.CASE:
			token.Type = t.caseType(i)
		case gen.INTERVAL:
			if t.startsInterval(i + 1) {
				token.Type = gen.COUNTED_INTERVAL
			}
		case gen.IDENTIFIER:
			if end := t.skipText(i + 2); !o.LegacyIdentifierClause && t.at(i+1) == gen.LEFT_PAREN && end > i+2 && t.at(end) == gen.RIGHT_PAREN {
				token.Type = gen.LITERAL_IDENTIFIER
			}
		case gen.UNION, gen.INTERSECT, gen.EXCEPT, gen.MINUS:
			if t.at(i+1) == gen.SELECT && t.at(i-1) != gen.AS && t.startsSelectList(i+2) {
				token.Type = gen.SET_OPERATOR
			}
		case gen.DISTINCT, gen.ALL:
			if t.isQuantifier(i) {
				token.Type = gen.QUANTIFIER
			}
		case gen.VALUES:
			if t.at(i+1) == gen.LEFT_PAREN && !precedesName(t.at(i-1)) {
				token.Type = gen.VALUES_OF_ROWS
			}
		case gen.FOR:
			t.settleLoop(i)
		case gen.BAR:
			if startsPipeOperator(t.at(i + 1)) {
				token.Type = gen.PIPE
			}
		}
	}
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
			if next == gen.EOF || next == gen.RIGHT_PAREN || next == gen.RIGHT_BRACKET || next == gen.SEMICOLON || !yield(i, next) {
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
	default:
		// Most operator words are also functions, as in like(a, b).
		return IsWord(next) && (!isOperatorWord(next) || next != gen.AS && next != gen.IN && t.at(i+1) == gen.LEFT_PAREN)
	}
}

func (t *Tokenizer) startsSelectList(i int) bool {
	return t.startsOperand(i) || t.at(i) == gen.STAR || t.at(i) == gen.HINT_START || t.at(i) == gen.QUANTIFIER
}

func (t *Tokenizer) isQuantifier(i int) bool {
	switch t.at(i - 1) {
	case gen.SELECT, gen.HINT_END:
		return t.startsSelectList(i+1) && (t.at(i+1) != gen.FROM || !t.startsOperand(i+2) || t.at(i+2) == gen.FROM) ||
			isOperatorWord(t.at(i+1)) && (t.at(i+2) == gen.COMMA || t.at(i+2) == gen.FROM)
	case gen.LEFT_PAREN:
		return endsOperand(t.at(i-2)) && (t.startsSelectList(i+1) || IsWord(t.at(i+1)) && t.at(i+2) == gen.RIGHT_PAREN)
	}
	return false
}

// settleLoop finds the DO of the FOR at i, if that starts a statement.
func (t *Tokenizer) settleLoop(i int) {
	switch t.at(i - 1) {
	case gen.SEMICOLON, gen.COLON, gen.BEGIN, gen.ATOMIC, gen.THEN, gen.ELSE, gen.DO, gen.LOOP, gen.REPEAT:
		for j, next := range t.level(i + 1) {
			if next == gen.DO && (endsOperand(t.at(j-1)) || t.at(j-1) == gen.STAR || t.at(j-1) == gen.ALL) && t.at(j+1) != gen.DO {
				t.tokens[j].Type = gen.LOOP_DO
				return
			}
			if next == gen.LOOP_DO {
				return
			}
		}
	}
}

func (t *Tokenizer) parenType(i int) descent.TokenType {
	switch {
	case t.at(i-2) != gen.DOT && t.hasOwnSyntax(i):
		return gen.SYNTAX_PAREN
	case t.opensQuery(i):
		return gen.QUERY_PAREN
	}
	return gen.LEFT_PAREN
}

// hasOwnSyntax reports whether the parenthesis at i holds more than a list of arguments.
func (t *Tokenizer) hasOwnSyntax(i int) bool {
	switch t.at(i - 1) {
	case gen.STRUCT:
		return true
	case gen.EXISTS:
		return t.opensQuery(i) || t.wrapsQuery(i)
	case gen.CAST, gen.TRY_CAST:
		return t.separates(gen.AS, int(t.closers[i+1])+1)
	case gen.EXTRACT:
		return t.at(i+2) == gen.FROM
	case gen.TRIM:
		return t.separates(gen.FROM, i+1)
	case gen.SUBSTR, gen.SUBSTRING:
		return t.separates(gen.FROM, i+1) || t.separates(gen.FOR, i+1)
	case gen.POSITION:
		return t.separates(gen.IN, i+1) && !t.separates(gen.COMMA, i+1)
	case gen.OVERLAY:
		return t.separates(gen.PLACING, i+1)
	case gen.JSON_TABLE:
		return t.separates(gen.COLUMNS, i+1)
	case gen.FIRST, gen.LAST, gen.ANY_VALUE:
		end := int(t.closers[i])
		return t.at(end-2) == gen.IGNORE && t.at(end-1) == gen.NULLS
	}
	return false
}

// separates reports whether a token stands before an operand, from i on in the same brackets.
func (t *Tokenizer) separates(separator descent.TokenType, i int) bool {
	for j, next := range t.level(i) {
		if next == separator && t.startsOperand(j+1) && t.at(j-1) != gen.DISTINCT {
			return true
		}
	}
	return false
}

func (t *Tokenizer) opensQuery(i int) bool {
	switch t.at(i + 1) {
	case gen.SELECT:
		return t.startsSelectList(i+2) || isOperatorWord(t.at(i+2)) && t.separates(gen.FROM, i+3)
	case gen.WITH, gen.TABLE:
		return IsWord(t.at(i+2)) && t.startsOperand(i+2) || t.at(i+2) == gen.LITERAL_IDENTIFIER
	case gen.FROM:
		return t.startsOperand(i+2) && t.at(i+2) != gen.PLUS && t.at(i+2) != gen.DASH
	case gen.VALUES, gen.VALUES_OF_ROWS:
		return t.opensValues(i)
	case gen.MAP, gen.REDUCE:
		return t.separates(gen.USING, i+2)
	case gen.QUERY_PAREN, gen.LEFT_PAREN:
		return t.continuesQuery(int(t.closers[i+1])+1) && (t.at(i+1) == gen.QUERY_PAREN || t.wrapsQuery(i+1))
	}
	return false
}

// opensValues tells a query from a join that starts with an inline table, and from a column or function called values.
func (t *Tokenizer) opensValues(i int) bool {
	signed := t.at(i+2) == gen.PLUS || t.at(i+2) == gen.DASH
	if !t.startsOperand(i+2) || signed && t.at(i-1) == gen.WORD {
		return false
	}
	for j, next := range t.level(i + 2) {
		if t.continuesQuery(j) {
			return true
		}
		if next == gen.JOIN || next == gen.PIVOT || next == gen.UNPIVOT {
			return false
		}
	}
	// Spark reads x IN (VALUES (1), (2)) as a list that starts with a call.
	return t.at(i-1) != gen.IN || t.at(i+2) != gen.LEFT_PAREN || IsWord(t.at(int(t.closers[i])-1))
}

// wrapsQuery reports whether the parenthesis at i holds nothing but a query in further parentheses.
func (t *Tokenizer) wrapsQuery(i int) bool {
	for ; t.at(i) == gen.LEFT_PAREN; i++ {
		if i+1 == len(t.tokens) || t.closers[i+1]+1 != t.closers[i] {
			return false
		}
	}
	return t.at(i) == gen.QUERY_PAREN
}

// continuesQuery reports whether a set operation, a pipe or a clause such as LIMIT starts at i.
func (t *Tokenizer) continuesQuery(i int) bool {
	switch t.at(i) {
	case gen.PIPE, gen.SET_OPERATOR:
		return true
	case gen.UNION, gen.INTERSECT, gen.EXCEPT, gen.MINUS, gen.LIMIT, gen.OFFSET:
		return t.startsOperand(i+1) && t.at(i+1) != gen.JOIN
	case gen.ORDER, gen.SORT, gen.CLUSTER, gen.DISTRIBUTE:
		return t.at(i+1) == gen.BY
	case gen.WINDOW:
		return t.at(i+2) == gen.AS
	}
	return false
}

func (t *Tokenizer) caseType(i int) descent.TokenType {
	if t.at(i+1) == gen.WHEN && t.at(i+2) != gen.WHEN {
		return gen.SEARCHED_CASE
	}
	if !t.startsOperand(i + 1) {
		return gen.CASE
	}
	for j, next := range t.level(i + 1) {
		switch next {
		case gen.WHEN, gen.SEARCHED_CASE, gen.SIMPLE_CASE:
			return gen.SIMPLE_CASE
		case gen.CASE, gen.COMMA, gen.THEN, gen.ELSE, gen.AS, gen.FROM, gen.WHERE, gen.END:
			if t.at(j+1) != gen.WHEN && t.at(j-1) != gen.DISTINCT {
				return gen.CASE
			}
		}
	}
	return gen.CASE
}

// skipText steps over adjacent strings and parameter markers.
func (t *Tokenizer) skipText(i int) int {
	for {
		switch next := t.at(i); {
		case next == gen.STRING_LITERAL || next == gen.QUESTION:
			i++
		case next == gen.COLON && IsWord(t.at(i+1)):
			i += 2
		default:
			return i
		}
	}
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
	return t == gen.TABLE || t == gen.VIEW || t == gen.FUNCTION || t == gen.EXISTS || t == gen.INTO || t == gen.OVERWRITE || t == gen.WITH
}

// startsPipeOperator reports whether a word makes the | before it a pipe.
func startsPipeOperator(t descent.TokenType) bool {
	switch t {
	case gen.SELECT, gen.EXTEND, gen.SET, gen.DROP, gen.AS, gen.WHERE, gen.AGGREGATE, gen.PIVOT, gen.UNPIVOT, gen.TABLESAMPLE,
		gen.JOIN, gen.INNER, gen.CROSS, gen.LEFT, gen.RIGHT, gen.FULL, gen.NATURAL, gen.SEMI, gen.ANTI, gen.LATERAL,
		gen.UNION, gen.INTERSECT, gen.EXCEPT, gen.MINUS, gen.SET_OPERATOR, gen.ORDER, gen.CLUSTER, gen.DISTRIBUTE, gen.SORT,
		gen.LIMIT, gen.OFFSET, gen.WINDOW:
		return true
	}
	return false
}
