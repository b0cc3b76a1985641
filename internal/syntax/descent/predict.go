package descent

import "github.com/antlr4-go/antlr/v4"

const (
	// memoDepth is the longest lookahead that the memo holds, and memoRows its size, at about 1 KB a row.
	memoDepth = 8
	memoRows  = 4096
	// maxStates bounds ANTLR's own cache, which would otherwise grow with every new shape of input.
	maxStates = 2048
	// LookaheadPerToken and lookaheadBase bound the lookahead of one parse, so that its cost stays linear.
	LookaheadPerToken = 50
	lookaheadBase     = 100_000
)

// Network is a grammar's ATN, which all its parsers share.
type Network struct {
	atn        *antlr.ATN
	tokenTypes int
}

// NewNetwork deserializes an ATN.
func NewNetwork(serialized []int32, tokenTypes int) *Network {
	options := antlr.DefaultATNDeserializationOptions()
	options.SetVerifyATN(false)
	return &Network{atn: antlr.NewATNDeserializer(options).Deserialize(serialized), tokenTypes: tokenTypes}
}

// predictor puts a memo before ANTLR's SLL prediction, whose answer depends only on the decision and the
// types of the tokens that it looked at. The memo is a trie over those types, private and so free of locks.
type predictor struct {
	*Network
	// roots holds the first row of each decision. Row 0 stays empty.
	roots []int16
	// rows has a cell for each type of token: an alternative, a negated row to go on with, or 0 if unknown.
	rows [][]int16

	recognizer *antlr.BaseParser
	dfas       []*antlr.DFA
	states     int
	stream     stream
	lookahead  int
}

// Init readies a new parser.
func (p *Parser) Init(network *Network) {
	p.Network = network
	p.recognizer = antlr.NewBaseParser(&p.stream)
	p.forgetMemo()
	p.forgetStates()
}

func (p *predictor) forgetMemo() {
	p.roots = make([]int16, len(p.atn.DecisionToState))
	p.rows = [][]int16{make([]int16, p.tokenTypes)}
}

func (p *predictor) forgetStates() {
	p.dfas, p.states = make([]*antlr.DFA, len(p.atn.DecisionToState)), 0
	p.recognizer.Interpreter = antlr.NewParserATNSimulator(p.recognizer, p.atn, p.dfas, antlr.NewPredictionContextCache())
	p.recognizer.Interpreter.SetPredictionMode(antlr.PredictionModeSLL)
}

// Predict returns the alternative to take at a decision, or stops the parse.
func (p *Parser) Predict(decision int) int {
	row := p.roots[decision]
	for i := p.position; ; i++ {
		cell := p.rows[row][p.tokens[i].Type]
		if cell > 0 {
			return int(cell)
		}
		if cell == 0 {
			return p.predictAnew(decision)
		}
		row = -cell
	}
}

// Lookahead returns how many tokens the last parse looked at for decisions that needed more than the memo holds.
func (p *Parser) Lookahead() int { return p.lookahead }

func (p *Parser) predictAnew(decision int) int {
	ahead := p.tokens[p.position:]
	alternative, seen := p.simulate(decision, ahead)
	switch {
	case alternative == antlr.ATNInvalidAltNumber:
		p.failAt(p.position+int32(seen-1), p.viable(decision, ahead[:seen-1]))
	case seen <= memoDepth:
		p.remember(decision, ahead[:seen], alternative)
	default:
		if p.lookahead += seen; p.lookahead > lookaheadBase+LookaheadPerToken*len(p.tokens) {
			panic(&Failure{Cause: TooMuchLookahead, At: int(p.position)})
		}
	}
	return alternative
}

// simulate asks ANTLR, and also returns how many tokens it looked at.
func (p *predictor) simulate(decision int, tokens []Token) (alternative, seen int) {
	if p.states > maxStates {
		p.forgetStates()
	}
	if p.dfas[decision] == nil {
		p.dfas[decision] = antlr.NewDFA(p.atn.DecisionToState[decision], decision)
	}
	before := p.dfas[decision].Len()
	p.stream = stream{tokens: tokens}
	alternative = p.recognizer.Interpreter.AdaptivePredict(p.recognizer, &p.stream, decision, antlr.ParserRuleContextEmpty)
	p.stream.tokens = nil
	p.states += p.dfas[decision].Len() - before
	return alternative, p.stream.furthest + 1
}

func (p *predictor) remember(decision int, tokens []Token, alternative int) {
	if len(p.rows)+len(tokens) > memoRows {
		p.forgetMemo()
	}
	if p.roots[decision] == 0 {
		p.roots[decision] = p.newRow()
	}
	row, last := p.rows[p.roots[decision]], len(tokens)-1
	for _, token := range tokens[:last] {
		if row[token.Type] == 0 {
			row[token.Type] = -p.newRow()
		}
		row = p.rows[-row[token.Type]]
	}
	row[tokens[last].Type] = int16(alternative)
}

func (p *predictor) newRow() int16 {
	p.rows = append(p.rows, make([]int16, p.tokenTypes))
	return int16(len(p.rows) - 1)
}

// viable returns the tokens that a failed decision would have taken after a prefix, or nil if they are too many to list.
func (p *predictor) viable(decision int, prefix []Token) []TokenType {
	const maxListed = 10
	if len(prefix) > memoDepth {
		return nil
	}
	var types []TokenType
	trial := append(prefix[:len(prefix):len(prefix)], Token{}, Token{})
	for candidate := range p.tokenTypes {
		trial[len(prefix)].Type = TokenType(candidate)
		if alternative, seen := p.simulate(decision, trial); alternative == antlr.ATNInvalidAltNumber && seen < len(trial) {
			continue
		}
		if types = append(types, TokenType(candidate)); len(types) > maxListed {
			return nil
		}
	}
	return types
}

// stream shows tokens to ANTLR's prediction, which needs only these of the interface's methods.
type stream struct {
	antlr.TokenStream
	tokens             []Token
	position, furthest int
}

func (s *stream) LA(int) int {
	s.furthest = max(s.furthest, s.position)
	if next := s.tokens[s.position].Type; next != 0 {
		return int(next)
	}
	return antlr.TokenEOF
}

func (s *stream) Consume()            { s.position++ }
func (s *stream) Index() int          { return s.position }
func (s *stream) Seek(index int)      { s.position = index }
func (s *stream) Mark() int           { return 0 }
func (s *stream) Release(int)         {}
func (s *stream) LT(int) antlr.Token  { return nil }
func (s *stream) Get(int) antlr.Token { return nil }
