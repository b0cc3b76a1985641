// Package diag holds what sqlpath has to say about a place in a file, as values.
package diag

import (
	"strconv"

	"sqlpath.example/sqlpath.git/internal/phrase"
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

// Place is a position and its file.
type Place struct {
	File string `json:"file,omitempty"`
	Position
}

// Where returns the place in the form of [Position.In].
func (p Place) Where() string { return p.In(p.File) }

// Origin is what a query log says of who ran a statement.
type Origin struct {
	ID   string `json:"id,omitempty"`
	User string `json:"user,omitempty"`
}

// Severity says how much a diagnostic matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Notice  Severity = "notice"
)

// Diagnostic is an error, a warning or a notice, and its place.
type Diagnostic struct {
	Severity Severity
	// Code is an error's condition or a warning's code.
	Code, Message, Hint string
	Place
	Origin  Origin
	Excerpt Excerpt
	// Basis is nil unless it is about a piece of code, which a review could accept.
	Basis Basis
}

// Basis is the code that a person must read to judge a place, such as its statement.
type Basis interface {
	// Text is never shown. A baseline accepts the place only while this is unchanged, and never if it is empty.
	Text() string
	// Opening is where the statement, or the call that runs it, starts.
	Opening() Position
}

// Excerpt is one line of SQL, cut around the part that is marked.
// The zero Excerpt is not shown.
type Excerpt struct{ Before, Marked, After string }

// How much an excerpt keeps of a long line, in bytes.
const (
	maxExcerpt = 160
	maxBefore  = 100
	maxMarked  = 80
	minAfter   = 40
)

// ExcerptOf returns the line on which a span starts. It reads the masked
// statement, not the file, whose line may hold this or another statement's secret.
func ExcerptOf(result *resolve.Result, span resolve.Span) Excerpt {
	before, within, after := result.Around(span)
	marked, cut := phrase.FirstLine(within, maxMarked)
	excerpt := Excerpt{Before: phrase.LastLine(before, maxBefore), Marked: marked}
	if !cut {
		excerpt.After, _ = phrase.FirstLine(after, max(maxExcerpt-len(excerpt.Before)-len(marked), minAfter))
	}
	return excerpt
}
