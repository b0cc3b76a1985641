// Package descent is what the generated parser runs on. It records the parse
// tree in flat arrays, and makes decisions with ANTLR's prediction.
package descent

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/sql/poll"
)

// Failure says why a parse stopped.
type Failure struct {
	Cause Cause
	// At is the index of the token that did not fit.
	At int
	// Expected lists what would have fitted; nil if that is not known.
	Expected []TokenType
	// Starting lists the rules that began at that token, outermost first.
	Starting []Kind
	// Finished lists the rules that ended just before it.
	Finished []Kind
}

// Cause tells failures apart.
type Cause uint8

// The causes of failures.
const (
	Mismatch Cause = iota
	TooDeep
	TooMuchLookahead
	TooManyStates
	TooManyNodes
)

const (
	// MaxNodes bounds a tree, and so all that is built from it.
	MaxNodes = 8_000_000
	// batchNodes is how many nodes of a list [Parser.Repeat] gathers before it lets them go.
	batchNodes = 1 << 15
)

// Parser is embedded in the generated parser. It serves one goroutine at a time.
type Parser struct {
	Tree
	predictor
	poll.Poller
	// KeepsLists turns off the batches of [Parser.Repeat].
	KeepsLists bool
	position   int32
	// headroom is how many more times Nest may be called.
	headroom int
}

// Run calls a start rule on tokens, the last of which must end the input.
func (p *Parser) Run(tokens []Token, maxNesting int, rule func()) (root Node, failure *Failure) {
	p.tokens, p.entries = tokens, p.entries[:0]
	p.position, p.headroom, p.lookahead = 0, maxNesting, 0
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case *Failure:
			failure = stopped
		default:
			panic(stopped)
		}
	}()
	rule()
	return Node{tree: &p.Tree}, nil
}

// Release lets go of the last tree, and of its memory if that is large.
func (p *Parser) Release() {
	const keep = 1 << 16
	p.tokens, p.KeepsLists = nil, false
	if cap(p.entries) > keep {
		p.entries = nil
	}
}

// Enter starts a node, and returns its index for Label and Exit.
func (p *Parser) Enter(kind Kind) int {
	if len(p.entries) == MaxNodes {
		panic(&Failure{Cause: TooManyNodes, At: int(p.position)})
	}
	p.entries = append(p.entries, entry{kind: kind, first: p.position})
	return len(p.entries) - 1
}

// Label says which alternative a node took.
func (p *Parser) Label(node int, kind Kind) { p.entries[node].kind = kind }

// Exit ends a node.
func (p *Parser) Exit(node int) {
	e := &p.entries[node]
	e.stop, e.next = p.position, int32(len(p.entries))
}

// Prune drops the descendants of the node that has just ended, if it is one token of the given types.
func (p *Parser) Prune(node int, types ...TokenType) {
	if e := &p.entries[node]; e.stop == e.first+1 && slices.Contains(types, p.tokens[e.first].Type) {
		p.entries, e.next = p.entries[:node+1], int32(node+1)
	}
}

// Repeat parses an item for as long as a separator comes next. So that a long list takes little
// memory, each full batch of items leaves only one node, which has its tokens and no children.
func (p *Parser) Repeat(separator TokenType, item func(), batch Kind) {
	node, first := len(p.entries), p.position
	for p.Accept(separator) {
		item()
		if len(p.entries)-node >= batchNodes && !p.KeepsLists {
			p.entries = append(p.entries[:node], entry{kind: batch, first: first})
			p.Exit(node)
			node, first = node+1, p.position
		}
	}
}

// Nest counts a level of a rule that can hold itself with no bracket between.
func (p *Parser) Nest() {
	p.headroom--
	if p.headroom < 0 {
		panic(&Failure{Cause: TooDeep, At: int(p.position)})
	}
}

// Unnest undoes Nest.
func (p *Parser) Unnest() { p.headroom++ }

// Next returns the type of the next token.
func (p *Parser) Next() TokenType { return p.tokens[p.position].Type }

// Consume moves past the next token.
func (p *Parser) Consume() { p.position++ }

// Accept consumes the next token if it is of the given type.
func (p *Parser) Accept(want TokenType) bool {
	if p.Next() != want {
		return false
	}
	p.position++
	return true
}

// Match consumes a token of the given type, or stops the parse.
func (p *Parser) Match(want TokenType) {
	if !p.Accept(want) {
		p.Fail(want)
	}
}

// MatchAny consumes a token of one of the given types, or stops the parse.
func (p *Parser) MatchAny(want ...TokenType) {
	if !slices.Contains(want, p.Next()) {
		p.Fail(want...)
	}
	p.position++
}

// Fail stops the parse at the next token.
func (p *Parser) Fail(expected ...TokenType) { p.failAt(p.position, slices.Clone(expected)) }

func (p *Parser) failAt(at int32, expected []TokenType) {
	failure := &Failure{At: int(at), Expected: expected}
	for _, e := range p.entries {
		if e.first == at && e.next == 0 {
			failure.Starting = append(failure.Starting, e.kind)
		} else if e.first < at && e.stop == at {
			failure.Finished = append(failure.Finished, e.kind)
		}
	}
	panic(failure)
}
