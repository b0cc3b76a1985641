package scan

import (
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// parenType tells what the parenthesis at i opens.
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
		isDistinctFrom := next == gen.FROM && t.at(j-1) == gen.DISTINCT
		if next == separator && !isDistinctFrom && t.startsOperand(j+1) {
			return true
		}
	}
	return false
}

func (t *Tokenizer) opensQuery(i int) bool {
	switch t.at(i + 1) {
	case gen.SELECT:
		if t.at(i-1) == gen.WORD && isAny(t.at(i+2), gen.PLUS, gen.DASH) { // f(select - 1)
			return false
		}
		return t.startsSelectList(i+2) || isOperatorWord(t.at(i+2)) && t.separates(gen.FROM, i+3)
	case gen.WITH, gen.TABLE:
		return IsWord(t.at(i+2)) && t.startsOperand(i+2) || t.at(i+2) == gen.LITERAL_IDENTIFIER
	case gen.FROM:
		return t.startsOperand(i+2) && !isAny(t.at(i+2), gen.PLUS, gen.DASH)
	case gen.VALUES, gen.VALUES_OF_ROWS:
		return t.opensValues(i)
	case gen.DESC, gen.DESCRIBE:
		return isAny(t.at(i+2), gen.HISTORY, gen.DETAIL) && t.startsOperand(i+3)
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
