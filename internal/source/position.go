package source

import (
	"fmt"
	"sort"
	"sync"
	"unicode/utf8"
)

// Position is a place in a file as saved. Lines and columns start at 1, and
// columns count code points.
type Position struct {
	// Cell is 0 but in a Jupyter notebook, where it counts cells of every type
	// from 1, and lines count within it.
	Cell, Line, Column int

	before, after string
}

// Excerpt returns the position's line, without its line end, cut in two at the position.
func (p Position) Excerpt() (before, after string) {
	return p.before, p.after
}

// page turns offsets into positions. It is indexed when first asked.
type page struct {
	s    string
	cell int

	once       sync.Once
	lineStarts []int
	// runesBefore[i] counts the code points in s[:i*stride], so that a column
	// costs the same however long its line is.
	runesBefore []int
}

const stride = 128

func newPage(s string) *Text {
	return &Text{Content: s, page: &page{s: s}}
}

func (p *page) index() {
	p.lineStarts = []int{0}
	for end, next := LineEnd(p.s, 0); end < next; end, next = LineEnd(p.s, next) {
		p.lineStarts = append(p.lineStarts, next)
	}
	p.runesBefore = make([]int, len(p.s)/stride+1)
	for i := 1; i < len(p.runesBefore); i++ {
		p.runesBefore[i] = p.runesBefore[i-1] + countRuneStarts(p.s[(i-1)*stride:i*stride])
	}
}

func (p *page) position(offset int) Position {
	p.once.Do(p.index)
	line := sort.SearchInts(p.lineStarts, offset+1)
	start, end := p.lineStarts[line-1], len(p.s)
	if line < len(p.lineStarts) {
		end, _ = LineEnd(p.s, max(start, p.lineStarts[line]-len("\r\n")))
	}
	offset = min(offset, end)
	return Position{
		Cell: p.cell, Line: line, Column: p.runes(offset) - p.runes(start) + 1,
		before: p.s[start:offset], after: p.s[offset:end],
	}
}

func (p *page) runes(offset int) int {
	return p.runesBefore[offset/stride] + countRuneStarts(p.s[offset-offset%stride:offset])
}

// countRuneStarts counts code points in a stretch that may start or end within one.
func countRuneStarts(s string) int {
	n := 0
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			n++
		}
	}
	return n
}

func errorAt(name, content string, offset int, format string, args ...any) error {
	at := newPage(content).Position(offset)
	return fmt.Errorf("%s:%d:%d: %w", name, at.Line, at.Column, fmt.Errorf(format, args...))
}

// ErrorAt reports why the file cannot be read or rewritten, at an offset of its text.
func (f *File) ErrorAt(offset int, format string, args ...any) error {
	return errorAt(f.Name, f.Text.Content, offset, format, args...)
}

func (p Position) in(file string) string {
	if p.Cell > 0 {
		return fmt.Sprintf("%s: cell %d:%d:%d", file, p.Cell, p.Line, p.Column)
	}
	return fmt.Sprintf("%s:%d:%d", file, p.Line, p.Column)
}
