package descent

import "github.com/antlr4-go/antlr/v4"

// stream shows tokens to ANTLR's prediction. That reads only their types today, but an importer's go.mod
// may choose a newer runtime, so every method of [antlr.TokenStream] answers, with no text.
type stream struct {
	tokens             []Token
	position, furthest int
	// The parse stops at the token at if dfa comes to hold more states than limit.
	dfa       *antlr.DFA
	limit, at int
}

func (s *stream) typeAt(index int) int {
	if index < 0 || index >= len(s.tokens)-1 {
		return antlr.TokenEOF
	}
	return int(s.tokens[index].Type)
}

// indexOf counts as ANTLR does: 1 is the next token, and -1 the one before it.
func (s *stream) indexOf(ahead int) int { return s.position + ahead - min(max(ahead, 0), 1) }

func (s *stream) LA(ahead int) int {
	s.furthest = max(s.furthest, s.position)
	return s.typeAt(s.indexOf(ahead))
}

func (s *stream) Get(index int) antlr.Token {
	return antlr.NewCommonToken(&antlr.TokenSourceCharStreamPair{}, s.typeAt(index), antlr.TokenDefaultChannel, 0, 0)
}

func (s *stream) Consume() {
	s.position++
	if s.dfa.Len() > s.limit {
		panic(&Failure{Cause: TooManyStates, At: s.at})
	}
}

func (s *stream) LT(ahead int) antlr.Token                        { return s.Get(s.indexOf(ahead)) }
func (s *stream) Index() int                                      { return s.position }
func (s *stream) Seek(index int)                                  { s.position = index }
func (s *stream) Reset()                                          { s.position = 0 }
func (s *stream) Size() int                                       { return len(s.tokens) }
func (s *stream) Mark() int                                       { return 0 }
func (s *stream) Release(int)                                     {}
func (s *stream) GetSourceName() string                           { return "" }
func (s *stream) GetTokenSource() antlr.TokenSource               { return nil }
func (s *stream) SetTokenSource(antlr.TokenSource)                {}
func (s *stream) GetAllText() string                              { return "" }
func (s *stream) GetTextFromInterval(antlr.Interval) string       { return "" }
func (s *stream) GetTextFromRuleContext(antlr.RuleContext) string { return "" }
func (s *stream) GetTextFromTokens(_, _ antlr.Token) string       { return "" }
