// Package report writes every format: JSON records, SARIF and annotations for programs,
// and text for people. It is a view of results and of what the audits yield, and looks nothing up.
package report

import (
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"sqlpath.example/sqlpath.git/internal/phrase"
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
	text = phrase.Escape(text)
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

// Width returns how many terminal cells text takes once it is escaped.
func Width(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return len(text)
	}
	return uniseg.StringWidth(phrase.Escape(text))
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
