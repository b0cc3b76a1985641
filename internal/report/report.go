// Package report shows results: as JSON records for programs, and as text for
// people. It is a view of [resolve.Result], and looks nothing up.
package report

import (
	"strconv"

	"sqlpath.example/sqlpath.git/resolve"
)

// Position is a place in a file as saved. Lines and columns start at 1, and
// count within the cell if there is one.
type Position struct {
	Cell   int `json:"cell,omitempty"`
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
}

// In returns the position in the form that editors follow, "q.sql:3:8",
// without the parts that are unknown.
func (p Position) In(file string) string {
	place := file
	add := func(prefix string, n int) {
		if n == 0 {
			return
		}
		if place != "" {
			place += ":"
		}
		place += prefix + strconv.Itoa(n)
	}
	add("cell ", p.Cell)
	add("", p.Line)
	add("", p.Column)
	return place
}

// Statement is a result, and where its SQL came from.
type Statement struct {
	File string
	// Text is the SQL that the session was given. Only Result.SQL is ever shown.
	Text string
	// Locate places a byte offset of Text in the file.
	Locate func(offset int) Position
	Result *resolve.Result
}

// Diagnostics returns the errors and then the warnings.
func (s *Statement) Diagnostics() []Diagnostic {
	diagnostics := make([]Diagnostic, 0, len(s.Result.Errors)+len(s.Result.Warnings))
	for _, e := range s.Result.Errors {
		diagnostics = append(diagnostics, s.Diagnostic(Error, e.Condition, e.Message, e.Hint, e.Span))
	}
	for _, w := range s.Result.Warnings {
		diagnostics = append(diagnostics, s.Diagnostic(Warning, w.Code, w.Message, "", w.Span))
	}
	return diagnostics
}

// Diagnostic returns a remark about a span of the statement.
func (s *Statement) Diagnostic(severity Severity, code, message, hint string, span resolve.Span) Diagnostic {
	return Diagnostic{
		Severity: severity, Code: code, Message: message, Hint: hint,
		File: s.File, Position: s.Locate(span.Start), Excerpt: s.Excerpt(span),
	}
}

// Why says in words why a name is unchecked.
func Why(reason resolve.Reason) string {
	switch reason {
	case resolve.UnknownSchema:
		return "nothing tells what its schema holds"
	case resolve.UnknownCatalog:
		return "its catalog is not connected"
	case resolve.NotCreated:
		return "no checked file creates it"
	case resolve.UnknownColumns:
		return "it may belong to a relation whose columns are unknown"
	case resolve.DynamicName:
		return "it is known only when the SQL runs"
	case resolve.OutsideSQL:
		return "code that is not SQL may create it"
	default:
		return string(reason)
	}
}

// Count returns a number and a noun that agrees with it: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
