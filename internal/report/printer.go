// Package report writes every format: JSON records, SARIF and annotations for programs,
// and text for people. It is a view of results and of what the audits yield, and looks nothing up.
package report

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Printer writes text for people. It ignores write errors, which the
// bufio.Writer beneath it keeps for Flush.
type Printer struct {
	w     io.Writer
	color bool
}

// NewPrinter returns a printer on w. See [UseColor].
func NewPrinter(w io.Writer, color bool) *Printer { return &Printer{w: w, color: color} }

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream *os.File) bool { return term.IsTerminal(int(stream.Fd())) }

// UseColor reports whether a stream is a terminal whose user wants colour.
func UseColor(stream io.Writer) bool {
	file, isFile := stream.(*os.File)
	return isFile && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && IsTerminal(file)
}

// Style is an ANSI graphic rendition.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Paint returns text escaped, and in a style if colour is on.
// All text that comes from users or catalogs goes through it.
func (p *Printer) Paint(style Style, text string) string {
	text = Escape(text)
	if !p.color || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Line writes the parts as they are, and ends the line.
func (p *Printer) Line(parts ...string) {
	for _, part := range parts {
		_, _ = io.WriteString(p.w, part)
	}
	_, _ = io.WriteString(p.w, "\n")
}

// Escape spells out what could move a terminal's cursor or disguise text:
// control characters, direction overrides and bytes that are not UTF-8.
func Escape(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if isUnsafe(r) || r == utf8.RuneError && size == 1 {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Width returns how many terminal cells text takes once it is escaped.
func Width(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return len(text)
	}
	return uniseg.StringWidth(Escape(text))
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
