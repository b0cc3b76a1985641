package phrase

import (
	"strings"
	"unicode/utf8"
)

const ellipsis = "..."

// Clip shortens text to about limit bytes, marking the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit+len(ellipsis) {
		return text
	}
	return text[:runeStart(text, limit)] + ellipsis
}

// OneLine returns the start of a statement on one line of about limit bytes.
func OneLine(sql string, limit int) string {
	var b strings.Builder
	for word := range strings.FieldsSeq(sql) {
		if b.Len() > limit+len(ellipsis) {
			break
		}
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(Clip(word, limit))
	}
	return Clip(b.String(), limit)
}

// runeStart moves an offset back to the start of its character.
func runeStart(text string, offset int) int {
	for range utf8.UTFMax - 1 {
		if offset == 0 || offset == len(text) || utf8.RuneStart(text[offset]) {
			break
		}
		offset--
	}
	return offset
}

// FirstLine returns about limit bytes of the first line of text, and whether that leaves any of it out.
func FirstLine(text string, limit int) (line string, cut bool) {
	line = Clip(text, limit)
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return line, line != text
}

// LastLine returns the last line of text, or about limit bytes of its end.
func LastLine(text string, limit int) string {
	from := runeStart(text, max(len(text)-limit, 0))
	if end := strings.LastIndexAny(text[from:], "\r\n"); end >= 0 {
		return text[from+end+1:]
	}
	if from > 0 {
		return ellipsis + text[from:]
	}
	return text
}
