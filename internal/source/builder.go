package source

import "strings"

// Builder makes a text out of stretches of its parent.
type Builder struct {
	parent  *Text
	origin  int
	content strings.Builder
	pieces  []piece
}

// Derive starts a text that lies within this one, at an offset.
func (t *Text) Derive(origin int) *Builder {
	return &Builder{parent: t, origin: origin}
}

// Copy appends a stretch of the parent as it is.
func (b *Builder) Copy(from, to int) {
	b.add(verbatim, b.parent.Content[from:to], from, to)
}

// Unescaped appends s, which a stretch of the parent spells in another way.
func (b *Builder) Unescaped(s string, from, to int) {
	b.add(escaped, s, from, to)
}

// Hole appends s in place of whatever a stretch of the parent would compute.
func (b *Builder) Hole(s string, from, to int) {
	b.add(hole, s, from, to)
}

// Splice appends part of another text that has the same parent.
func (b *Builder) Splice(sibling *Text, start, end int) {
	for i := sibling.pieceAt(start); start < end; i++ {
		stop := min(end, sibling.pieceEnd(i))
		b.add(sibling.pieces[i].kind, sibling.Content[start:stop], sibling.StartInParent(start), sibling.EndInParent(stop))
		start = stop
	}
}

func (b *Builder) add(kind pieceKind, s string, from, to int) {
	if s == "" {
		return
	}
	b.pieces = append(b.pieces, piece{at: b.content.Len(), from: from, to: to, kind: kind})
	b.content.WriteString(s)
}

// Text returns what was built.
func (b *Builder) Text(escape Escape) *Text {
	return &Text{Content: b.content.String(), Origin: b.origin, parent: b.parent, pieces: b.pieces, escape: escape}
}

// Cell returns what was built as a numbered cell, whose lines count from its own start.
func (b *Builder) Cell(number int, escape Escape) *Text {
	t := b.Text(escape)
	t.page = &page{s: t.Content, cell: number}
	return t
}
