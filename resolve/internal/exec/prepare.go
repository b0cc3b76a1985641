package exec

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/ast"
	"sqlpath.example/sqlpath.git/internal/fault"
	"sqlpath.example/sqlpath.git/internal/syntax"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Prepared is a statement that has been substituted and parsed for one state.
type Prepared struct {
	// Text maps the spans of an [Outcome] back to the statement as written.
	Text subst.Text
	// statement is nil if there is an error, or if unset variables keep it from parsing.
	statement ast.Statement
	err       *sqlerr.Error
	// vague says that it parsed only once unset variables were taken for empty.
	vague bool
}

// Prepare substitutes variables and parses.
func Prepare(s *state.State, sql string) Prepared {
	p := Prepared{Text: subst.Text{SQL: sql}}
	if len(sql) > s.Limits.StatementBytes {
		p.err = fault.Limit(ast.Span{}, "the bytes of a statement", s.Limits.StatementBytes)
		return p
	}
	if s.Settings.Substitute {
		text, err := subst.Apply(sql, s.Conf, s.Limits.StatementBytes)
		if err != nil {
			p.err = err
			return p
		}
		p.Text = text
	}
	p.parse(s.Settings.Syntax)
	return p
}

// maxBlanked bounds how many holes are tried as empty text.
const maxBlanked = 8

// parse parses the text. A hole that breaks the syntax may stand for a whole
// clause, so it is blanked out; if that does not help, nothing is known.
func (p *Prepared) parse(options syntax.Options) {
	text := p.Text.SQL
	for range maxBlanked {
		statement, err := syntax.Statement(text, options)
		if err == nil {
			p.statement = statement
			return
		}
		hole, ok := holeAt(text, err.Span.End)
		if err.Condition == fault.LimitExceeded.Name || !ok && !p.vague {
			p.err = err
		}
		if p.err != nil || !ok {
			return
		}
		text, p.vague = text[:hole.Start]+strings.Repeat(" ", hole.End-hole.Start)+text[hole.End:], true
	}
}

// holeAt returns the last hole that starts before an offset, or just after it.
func holeAt(text string, offset int) (hole ast.Span, found bool) {
	offset = min(offset, len(text))
	reach := len(text) - len(strings.TrimLeft(text[offset:], " \t\r\n"))
	for at := 0; ; at = hole.End {
		start := strings.Index(text[at:], ast.Hole)
		if start < 0 || at+start > reach || found && at+start >= offset {
			return hole, found
		}
		inner := at + start + len(ast.Hole)
		length := strings.Index(text[inner:], ast.Hole)
		if length < 0 {
			return hole, found
		}
		hole, found = ast.Span{Start: at + start, End: inner + length + len(ast.Hole)}, true
	}
}

// Changes reports whether the statement could change the session.
func (p *Prepared) Changes() bool {
	switch p.statement.(type) {
	case nil, *ast.Query, *ast.Explain, *ast.Describe, *ast.Show, *ast.Update, *ast.CallProcedure:
		return false
	}
	return true
}
