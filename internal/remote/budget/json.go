package budget

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// Unmarshal is [json.Unmarshal], once the budget has paid for the result.
func (b *Budget) Unmarshal(text []byte, into any) error {
	if err := b.SpendJSON(bytes.NewReader(text), into); err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// SpendJSON counts what decoding a JSON value into the pointer would take. It
// stops reading when the budget runs out, and makes nothing itself. Members
// that the pointer's type lacks are free. Text that is not JSON passes:
// decoding refuses that before it makes anything. Any other error is the reader's.
func (b *Budget) SpendJSON(text io.ByteScanner, into any) error {
	s := scanner{text: text, budget: b}
	err := s.value(shapeOf(reflect.TypeOf(into)))
	if errors.Is(err, errNotJSON) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

const (
	// maxDepth is the decoder's own.
	maxDepth = 10_000
	// maxRereading bounds, in budgets, the bytes that nested UnmarshalJSON methods read again at each level.
	maxRereading = 4
	// stringsPerBudget bounds one string, which is copied several times on its way to a parser or a message.
	stringsPerBudget = 4
	// leastEntries is how many entries the smallest map has room for.
	leastEntries = 8
	// maxName is longer than any field's name, even if all of that is escaped.
	maxName = 512
)

var errNotJSON = errors.New("not JSON")

// scanner walks JSON beside the shape that it will be decoded into. A nil shape is skipped.
type scanner struct {
	text   io.ByteScanner
	budget *Budget

	// offset counts the bytes read so far, each at the most that it may decode to.
	offset        int
	depth, reread int
	// name is the start of the last string, with its quotes.
	name []byte
}

func (s *scanner) next() (byte, error) {
	s.offset++
	return s.text.ReadByte()
}

func (s *scanner) back() error {
	s.offset--
	return s.text.UnreadByte()
}

// token returns the next byte that is not a space or a separator.
func (s *scanner) token() (byte, error) {
	for {
		c, err := s.next()
		if err != nil || c > ' ' && c != ',' && c != ':' {
			return c, err
		}
	}
}

func (s *scanner) value(target *shape) error {
	first, err := s.token()
	if err != nil {
		return err
	}
	start := s.offset
	switch first {
	case '{', '[':
		err = s.container(first, target)
	case '"':
		err = s.quoted(target != nil)
	default:
		err = s.literal()
	}
	if err != nil || target == nil {
		return err
	}
	length := s.offset - start + 1
	isContainer := first == '{' || first == '['
	if isContainer && target.rereads {
		s.reread += length
		if s.reread/maxRereading > s.budget.limit {
			return fmt.Errorf("%w: its types are nested too deeply for their size", ErrExceeded)
		}
	}
	if target.isRaw || first == '"' {
		if err := s.budget.SpendText(length); err != nil {
			return err
		}
	}
	return s.budget.Spend(target.pointee)
}

func (s *scanner) container(opening byte, target *shape) error {
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > maxDepth {
		return errNotJSON
	}
	for index := 0; ; index++ {
		c, err := s.token()
		switch {
		case err != nil || c == '}' || c == ']':
			return err
		case opening == '[':
			err = s.element(target)
		case c == '"':
			err = s.member(target, index)
		default:
			err = errNotJSON
		}
		if err != nil {
			return err
		}
	}
}

func (s *scanner) element(list *shape) error {
	if err := s.back(); err != nil {
		return err
	}
	if list == nil || list.element == nil {
		return s.value(nil)
	}
	if err := s.budget.Spend(list.element.size); err != nil {
		return err
	}
	return s.value(list.element)
}

func (s *scanner) member(object *shape, index int) error {
	start := s.offset
	if err := s.quoted(object != nil); err != nil {
		return err
	}
	switch {
	case object == nil:
		return s.value(nil)
	case object.entry == nil:
		return s.value(object.field(s.lastName()))
	}
	size := stringSize + object.entry.size
	if index == 0 {
		size *= leastEntries
	}
	if err := cmp.Or(s.budget.Spend(size+entryOverhead), s.budget.SpendText(s.offset-start)); err != nil {
		return err
	}
	return s.value(object.entry)
}

func (s *scanner) quoted(isKept bool) error {
	s.name = append(s.name[:0], '"')
	start, longest := s.offset, s.budget.limit/stringsPerBudget
	for escaped := false; ; {
		c, err := s.next()
		if err != nil {
			return err
		}
		if c >= utf8.RuneSelf {
			s.offset += 2 // if it is not UTF-8, it decodes to three bytes
		}
		if isKept && s.offset-start > longest {
			return fmt.Errorf("%w: one of its strings is longer than %d bytes (a quarter of the property %s)", ErrExceeded, longest, props.MaxReplyKey)
		}
		if len(s.name) < maxName {
			s.name = append(s.name, c)
		}
		if c == '"' && !escaped {
			return nil
		}
		escaped = c == '\\' && !escaped
	}
}

func (s *scanner) lastName() []byte {
	if bytes.IndexByte(s.name, '\\') < 0 {
		return s.name[1 : len(s.name)-1]
	}
	var name string
	_ = json.Unmarshal(s.name, &name) // fails for a name that was cut short, which is no field's
	return []byte(name)
}

func (s *scanner) literal() error {
	for {
		c, err := s.next()
		if err != nil {
			return err
		}
		if c <= ' ' || strings.IndexByte(",]}", c) >= 0 {
			return s.back()
		}
	}
}
