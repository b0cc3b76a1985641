package source

import (
	"sort"
	"strings"
)

// text is a string that knows where it came from. Texts form a chain: the SQL
// in a Python literal, in a notebook's cell, in the notebook's JSON.
type text struct {
	s string
	// parent is nil for the file itself.
	parent *text
	// pieces cover s, in order.
	pieces []piece
	// origin places an empty text in its parent.
	origin int
	// escape spells new content as the parent needs it. Nil leaves it as it is.
	escape func(string) (string, error)
	// page is set where lines are counted: in the file, or in a cell of a Jupyter notebook.
	page *page
}

// piece says that the bytes from at up to the next piece stand for parent.s[from:to].
type piece struct {
	at, from, to int
	kind         pieceKind
}

type pieceKind uint8

const (
	verbatim pieceKind = iota // the same bytes
	escaped                   // another spelling of the same characters
	hole                      // stands for what only running the code would tell
)

// pieceAt returns the index of the piece that holds the offset, or the last for the text's end.
func (t *text) pieceAt(offset int) int {
	return sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].at > offset }) - 1
}

func (t *text) pieceEnd(i int) int {
	if i+1 < len(t.pieces) {
		return t.pieces[i+1].at
	}
	return len(t.s)
}

// startInParent maps the offset at which something starts.
func (t *text) startInParent(offset int) int {
	if offset >= len(t.s) {
		return t.endInParent(len(t.s))
	}
	p := t.pieces[t.pieceAt(offset)]
	if p.kind == verbatim {
		return p.from + offset - p.at
	}
	return p.from
}

// endInParent maps the offset at which something ends.
func (t *text) endInParent(offset int) int {
	if offset == 0 {
		return t.origin
	}
	p := t.pieces[t.pieceAt(offset-1)]
	if p.kind == verbatim {
		return p.from + offset - p.at
	}
	return p.to
}

func (t *text) inHole(offset int) bool {
	i := t.pieceAt(offset)
	return i >= 0 && offset < len(t.s) && t.pieces[i].kind == hole
}

func (t *text) position(offset int) Position {
	for t.page == nil {
		t, offset = t.parent, t.startInParent(offset)
	}
	return t.page.position(offset)
}

// slice returns part of a text as a text of its own.
func (t *text) slice(from, to int) *text {
	part := &text{s: t.s[from:to], parent: t, origin: from}
	if from < to {
		part.pieces = []piece{{from: from, to: to}}
	}
	return part
}

// builder makes a text out of stretches of its parent.
type builder struct {
	parent *text
	origin int
	s      strings.Builder
	pieces []piece
}

// copy appends parent.s[from:to].
func (b *builder) copy(from, to int) {
	b.add(verbatim, b.parent.s[from:to], from, to)
}

// add appends s, which stands for parent.s[from:to].
func (b *builder) add(kind pieceKind, s string, from, to int) {
	if s == "" {
		return
	}
	b.pieces = append(b.pieces, piece{at: b.s.Len(), from: from, to: to, kind: kind})
	b.s.WriteString(s)
}

// splice appends sibling.s[start:end], where sibling has the builder's parent.
func (b *builder) splice(sibling *text, start, end int) {
	for i := sibling.pieceAt(start); start < end; i++ {
		stop := min(end, sibling.pieceEnd(i))
		b.add(sibling.pieces[i].kind, sibling.s[start:stop], sibling.startInParent(start), sibling.endInParent(stop))
		start = stop
	}
}

func (b *builder) text(escape func(string) (string, error)) *text {
	return &text{s: b.s.String(), parent: b.parent, pieces: b.pieces, origin: b.origin, escape: escape}
}

// lineEnd returns where the line that holds the offset ends, and where the next
// starts. LF, CRLF and a lone CR each end a line.
func lineEnd(s string, offset int) (end, next int) {
	i := strings.IndexAny(s[offset:], "\r\n")
	if i < 0 {
		return len(s), len(s)
	}
	end = offset + i
	if strings.HasPrefix(s[end:], "\r\n") {
		return end, end + 2
	}
	return end, end + 1
}

// skip returns the first offset from the given one whose byte is not in the set.
func skip(s string, offset int, set string) int {
	return len(s) - len(strings.TrimLeft(s[offset:], set))
}

const (
	blanks     = " \t\f"
	whitespace = blanks + "\r\n"
)

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func wordEnd(s string, offset int) int {
	for offset < len(s) && isWordByte(s[offset]) {
		offset++
	}
	return offset
}
