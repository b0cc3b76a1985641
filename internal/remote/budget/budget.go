// Package budget bounds what a server's reply may become in memory. A cap on
// its bytes does not: the three bytes of an empty column decode to a hundred.
package budget

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// ErrExceeded is in every error that says a budget has run out.
var ErrExceeded = errors.New("the reply is too large")

// Budget counts the memory that one answer takes, which may span pages. It is not safe for concurrent use.
type Budget struct {
	limit int
	// Text is counted apart, so that a reply which is mostly text may fill the cap.
	structure, text int
}

// New returns a budget for the given max-reply-bytes. Only a cap above the default changes it.
func New(maxReply int) *Budget { return &Budget{limit: max(maxReply, props.DefaultMaxReply)} }

// Spend counts the bytes of lists, maps and records that are about to be made.
func (b *Budget) Spend(bytes int) error {
	b.structure += bytes
	if b.structure > b.limit {
		return fmt.Errorf("%w: its columns, names or other items would take more than %d bytes of memory (the property %s)",
			ErrExceeded, b.limit, props.MaxReplyKey)
	}
	return nil
}

// SpendText counts the bytes of text that is about to be kept.
func (b *Budget) SpendText(bytes int) error {
	b.text += bytes
	if b.text > b.limit {
		return fmt.Errorf("%w: its text would take more than %d bytes of memory (the property %s)", ErrExceeded, b.limit, props.MaxReplyKey)
	}
	return nil
}

// Fresh returns an unspent budget of the same size.
func (b *Budget) Fresh() *Budget { return &Budget{limit: b.limit} }

const (
	stringSize = 16
	sliceSize  = 24
	// entryOverhead is what a map's entry takes beside its key and value.
	entryOverhead = 64
	// fieldSize is what one field of a type takes while the type is parsed.
	fieldSize = 256
)

// SpendRow counts a row of text cells, less their text.
func (b *Budget) SpendRow(cells int) error { return b.Spend(sliceSize + cells*stringSize) }

// SpendTextMap counts a map from text to text, less the text.
func (b *Budget) SpendTextMap(entries int) error {
	return b.Spend(entries * (2*stringSize + entryOverhead))
}

// maxSource bounds a text that a parser will read, which takes far more memory than the text.
const maxSource = 2 << 20

// CheckSource refuses a type or a body that is too long to parse.
func CheckSource(what, text string) error {
	if len(text) > maxSource {
		return fmt.Errorf("%w: %s is longer than %d bytes", ErrExceeded, what, maxSource)
	}
	return nil
}

// SpendType counts the text of a type, such as struct<a:int,b:date>, that is about to be parsed.
func (b *Budget) SpendType(text string) error {
	if err := CheckSource("a type", text); err != nil {
		return err
	}
	if !strings.ContainsAny(text, "< ") && strings.Count(text, "(") < 2 && strings.Count(text, ",") < 2 {
		return nil // a scalar, such as decimal(10,2)
	}
	return b.Spend(fieldSize * (strings.Count(text, ",") + strings.Count(text, "<") + strings.Count(text, "(")))
}

type contextKey struct{}

// shared is made on first use, by the one who knows the cap.
type shared struct{ budget *Budget }

// Shared returns a context in which all replies draw on one budget, as the pages of one answer must.
func Shared(ctx context.Context) context.Context {
	return context.WithValue(ctx, contextKey{}, &shared{})
}

// Of returns the budget that a context shares, or else a new one.
func Of(ctx context.Context, maxReply int) *Budget {
	s, isShared := ctx.Value(contextKey{}).(*shared)
	if !isShared {
		return New(maxReply)
	}
	if s.budget == nil {
		s.budget = New(maxReply)
	}
	return s.budget
}
