package report

import (
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// maxMessage is how much is shown of a long message, in bytes.
const maxMessage = 2000

var severityStyles = map[diag.Severity]Style{diag.Error: Red, diag.Warning: Yellow, diag.Notice: Cyan}

// Diagnostic writes the place and the message, the excerpt with a caret, and the hint.
func (p *Printer) Diagnostic(d diag.Diagnostic) {
	var place, code string
	if at := d.Where(); at != "" {
		place = p.Paint(Bold, at+":") + " "
	}
	if d.Code != "" {
		code = " " + p.Paint(Dim, "["+d.Code+"]")
	}
	p.Line(place, p.Paint(severityStyles[d.Severity], string(d.Severity)+":"), " ", p.Paint(Plain, phrase.Clip(d.Message, maxMessage)), code)
	p.Excerpt(d.Line, d.Excerpt, severityStyles[d.Severity])
	if d.Hint != "" {
		p.Line("  ", p.Paint(Cyan, "hint:"), " ", p.Paint(Plain, phrase.Clip(d.Hint, maxMessage)))
	}
}

// Excerpt writes a numbered line of SQL, and carets under its marked part.
func (p *Printer) Excerpt(line int, e diag.Excerpt, style Style) {
	if e == (diag.Excerpt{}) {
		return
	}
	before, marked := untab(e.Before), untab(e.Marked)
	number := strconv.Itoa(line)
	p.Line("  ", p.Paint(Dim, number+" |"), " ", p.Paint(Plain, before), p.Paint(Bold, marked), p.Paint(Plain, untab(e.After)))
	carets := strings.Repeat("^", max(Width(marked), 1))
	p.Line("  ", spaces(len(number)), p.Paint(Dim, " |"), " ", spaces(Width(before)), p.Paint(style, carets))
}

func untab(text string) string { return strings.ReplaceAll(text, "\t", "    ") }

// maxDiagnostics is how many of one statement's diagnostics a person is shown.
const maxDiagnostics = 20

// Diagnostics writes a statement's errors and then its warnings.
func (p *Printer) Diagnostics(s *workspace.Statement) {
	var diagnostics []diag.Diagnostic
	for _, e := range s.Result.Errors {
		diagnostics = append(diagnostics, s.Diagnostic(diag.Error, e.Condition, e.Message, e.Hint, e.Span))
	}
	for _, w := range s.Result.Warnings {
		diagnostics = append(diagnostics, s.Diagnostic(diag.Warning, w.Code, w.Message, w.Hint, w.Span))
	}
	p.firstFew(len(diagnostics), func(i int) diag.Diagnostic { return diagnostics[i] })
}

// firstFew writes as many of one statement's n diagnostics as a person will read.
func (p *Printer) firstFew(n int, diagnostic func(int) diag.Diagnostic) {
	for i := range min(n, maxDiagnostics) {
		p.Diagnostic(diagnostic(i))
	}
	p.more("", n-maxDiagnostics, " in this statement")
}

// more says how many were left out of a list, if any were.
func (p *Printer) more(indent string, n int, where string) {
	if n > 0 {
		p.Line(indent, p.Paint(Dim, "... and "+strconv.Itoa(n)+" more"+where+"; --format json lists them all"))
	}
}

// initOutput shows only diagnostics.
type initOutput struct{ *Printer }

func (o initOutput) Statement(s *workspace.Statement) { o.Diagnostics(s) }

// InitOutput returns the output for init files, which speak only if something is amiss.
func (p *Printer) InitOutput() workspace.Output { return initOutput{p} }
