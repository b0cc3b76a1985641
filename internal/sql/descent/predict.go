package descent

import (
	"sync"

	"github.com/antlr4-go/antlr/v4"
)

const (
	// maxStates bounds ANTLR's cache, which would otherwise grow with every new shape of input.
	maxStates = 2048
	// StatesPerDecision bounds the states that one decision may add, since ANTLR's cost for each grows with nesting.
	StatesPerDecision = 1000
	// LookaheadPerToken and lookaheadBase bound the lookahead of one parse, so that its cost stays linear.
	LookaheadPerToken = 50
	lookaheadBase     = 100_000
)

// Grammar is what all the parsers of a grammar share.
type Grammar struct {
	table      table
	tokenTypes int
	// atn is loaded only for a decision that the table does not reach.
	atn func() *antlr.ATN
}

// NewGrammar takes a serialized ATN and the table that was made from it.
func NewGrammar(atn []int32, lookahead string, tokenTypes int) *Grammar {
	return &Grammar{table: table(lookahead), tokenTypes: tokenTypes, atn: sync.OnceValue(func() *antlr.ATN {
		options := antlr.DefaultATNDeserializationOptions()
		options.SetVerifyATN(false)
		return antlr.NewATNDeserializer(options).Deserialize(atn)
	})}
}

// predictor makes decisions from the table, and beyond it with ANTLR's SLL prediction.
// All that it changes is its own, so parsers share no lock unless both are beyond the table.
type predictor struct {
	*Grammar
	// roots holds the first row of each decision, and rows every row, once they are unpacked.
	roots, rows [][]int16

	recognizer *antlr.BaseParser
	dfas       []*antlr.DFA
	states     int
	stream     stream
	lookahead  int
}

// Init readies a new parser.
func (p *Parser) Init(grammar *Grammar) {
	p.Grammar = grammar
	p.roots, p.rows = make([][]int16, p.table.decisions()), make([][]int16, p.table.rows())
}

// Predict returns the alternative to take at a decision, or stops the parse.
func (p *Parser) Predict(decision int) int {
	p.Step()
	if row := p.roots[decision]; row != nil {
		if cell := row[p.tokens[p.position].Type]; cell > 0 {
			return int(cell)
		}
	}
	return p.lookFurther(decision)
}

func (p *Parser) lookFurther(decision int) int {
	if p.roots[decision] == nil {
		p.roots[decision] = p.row(p.table.root(decision))
	}
	ahead := p.tokens[p.position:]
	row := p.roots[decision]
	cell, seen := row[ahead[0].Type], 1
	for ; cell < 0 && cell != deadEnd; seen++ {
		row = p.row(int(-cell))
		cell = row[ahead[seen].Type]
	}
	if cell == deadEnd {
		p.failAt(p.position+int32(seen-1), viable(row))
	}
	alternative := int(cell)
	if alternative == 0 {
		alternative, seen = p.simulate(decision, ahead)
	}
	if alternative == antlr.ATNInvalidAltNumber {
		p.failAt(p.position+int32(seen-1), nil)
	}
	p.lookahead += seen - 1
	if p.lookahead > lookaheadBase+LookaheadPerToken*len(p.tokens) {
		panic(&Failure{Cause: TooMuchLookahead, At: int(p.position)})
	}
	return alternative
}

func (p *predictor) row(index int) []int16 {
	if p.rows[index] == nil {
		p.rows[index] = p.table.unpack(index, p.tokenTypes)
	}
	return p.rows[index]
}

// Lookahead returns how many tokens the last parse looked at, beyond the first of each decision.
func (p *Parser) Lookahead() int { return p.lookahead }

// simulate asks ANTLR, and also returns how many tokens it looked at.
func (p *Parser) simulate(decision int, tokens []Token) (alternative, seen int) {
	if p.recognizer == nil || p.states > maxStates {
		p.recognizer, p.dfas, p.states = antlr.NewBaseParser(&p.stream), make([]*antlr.DFA, len(p.roots)), 0
		p.recognizer.Interpreter = antlr.NewParserATNSimulator(p.recognizer, p.atn(), p.dfas, antlr.NewPredictionContextCache())
		p.recognizer.Interpreter.SetPredictionMode(antlr.PredictionModeSLL)
	}
	if p.dfas[decision] == nil {
		p.dfas[decision] = antlr.NewDFA(p.atn().DecisionToState[decision], decision)
	}
	before := p.dfas[decision].Len()
	p.stream = stream{tokens: tokens, dfa: p.dfas[decision], limit: before + StatesPerDecision, at: int(p.position)}
	defer func() { p.states, p.stream.tokens = p.states+p.dfas[decision].Len()-before, nil }()
	alternative = p.recognizer.Interpreter.AdaptivePredict(p.recognizer, &p.stream, decision, antlr.ParserRuleContextEmpty)
	return alternative, p.stream.furthest + 1
}
