package descent

import (
	"testing"

	"github.com/antlr4-go/antlr/v4"
	"github.com/stretchr/testify/assert"
)

func TestStreamLooksBothWays(t *testing.T) {
	var s antlr.TokenStream = &stream{tokens: []Token{{Type: 5}, {Type: 6}, {Type: 7}, {}}, position: 1}
	for ahead, want := range map[int]int{-2: antlr.TokenEOF, -1: 5, 1: 6, 2: 7, 3: antlr.TokenEOF, 9: antlr.TokenEOF} {
		assert.Equal(t, want, s.LA(ahead), ahead)
		assert.Equal(t, want, s.LT(ahead).GetTokenType(), ahead)
		assert.Empty(t, s.LT(ahead).GetText())
	}
}
