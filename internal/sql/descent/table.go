package descent

import "math"

// table holds the states of ANTLR's prediction for short lookahead, worked out when the parser was generated.
//
// A row has a cell for each type of token: an alternative, the negated index of the row for the
// next token, deadEnd, or 0 where ANTLR has to be asked. The numbers are big-endian:
//
//	int32    the number of decisions, then that of rows
//	int32    for each decision, its first row
//	int32    for each row, the offset of its runs
//	int16    runs of equal cells: the type of token after the run, then the cell
type table string

const deadEnd = math.MinInt16

func (t table) short(offset int) int16 { return int16(t[offset])<<8 | int16(t[offset+1]) }

func (t table) number(index int) int {
	return int(t.short(4*index))<<16 | int(uint16(t.short(4*index+2)))
}

func (t table) decisions() int { return t.number(0) }

func (t table) rows() int { return t.number(1) }

func (t table) root(decision int) int { return t.number(2 + decision) }

func (t table) unpack(index, tokenTypes int) []int16 {
	row := make([]int16, 0, tokenTypes)
	for offset := t.number(2 + t.decisions() + index); len(row) < tokenTypes; offset += 4 {
		for end, cell := int(t.short(offset)), t.short(offset+2); len(row) < end; {
			row = append(row, cell)
		}
	}
	return row
}

// viable returns the types of token that a row takes.
func viable(row []int16) []TokenType {
	var types []TokenType
	for tokenType, cell := range row {
		if cell != deadEnd {
			types = append(types, TokenType(tokenType))
		}
	}
	return types
}
