package source

import (
	"sort"
	"strings"
)

// Text is a string that knows where it came from. Texts form a chain: the SQL
// in a Python literal, in a notebook's cell, in the notebook's JSON.
type Text struct {
	Content string
	// Origin places an empty text in its parent.
	Origin int

	// parent is nil for the file itself.
	parent *Text
	// pieces cover the content, in order.
	pieces []piece
	escape Escape
	// page is set where lines are counted: in the file, or in a cell of a Jupyter notebook.
	page *page
}

// piece says that the bytes from at up to the next piece stand for parent.Content[from:to].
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
func (t *Text) pieceAt(offset int) int {
	return sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].at > offset }) - 1
}

func (t *Text) pieceEnd(i int) int {
	if i+1 < len(t.pieces) {
		return t.pieces[i+1].at
	}
	return len(t.Content)
}

// StartInParent maps the offset at which something starts.
func (t *Text) StartInParent(offset int) int {
	if offset >= len(t.Content) {
		return t.EndInParent(len(t.Content))
	}
	p := t.pieces[t.pieceAt(offset)]
	if p.kind == verbatim {
		return p.from + offset - p.at
	}
	return p.from
}

// EndInParent maps the offset at which something ends.
func (t *Text) EndInParent(offset int) int {
	if offset == 0 {
		return t.Origin
	}
	p := t.pieces[t.pieceAt(offset-1)]
	if p.kind == verbatim {
		return p.from + offset - p.at
	}
	return p.to
}

// InHole reports whether the offset lies in what stands for something computed.
func (t *Text) InHole(offset int) bool {
	i := t.pieceAt(offset)
	return i >= 0 && offset < len(t.Content) && t.pieces[i].kind == hole
}

// Position places an offset in the file as saved.
func (t *Text) Position(offset int) Position {
	for t.page == nil {
		t, offset = t.parent, t.StartInParent(offset)
	}
	return t.page.position(offset)
}

// Slice returns part of a text as a text of its own.
func (t *Text) Slice(from, to int) *Text {
	part := &Text{Content: t.Content[from:to], Origin: from, parent: t}
	if from < to {
		part.pieces = []piece{{from: from, to: to}}
	}
	return part
}

// WithoutHoles returns the content with each hole blanked by underscores.
func (t *Text) WithoutHoles() string {
	var out strings.Builder
	for i, p := range t.pieces {
		content := t.Content[p.at:t.pieceEnd(i)]
		if p.kind == hole {
			out.WriteString(strings.Repeat("_", len(content)))
		} else {
			out.WriteString(content)
		}
	}
	return out.String()
}

// HasHole reports whether any of the text is computed.
func (t *Text) HasHole() bool {
	return t.WithoutHoles() != t.Content
}
