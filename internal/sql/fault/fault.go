// Package fault makes errors that carry Spark's conditions.
package fault

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Condition is one of Spark's error conditions with its SQLSTATE, and our message for it.
type Condition struct {
	Name, SQLState  string
	params, message string
}

// Define returns a condition. params lists its parameters, separated by spaces and in
// the order that New takes them, and message refers to one as {name}.
func Define(name, sqlstate, params, message string) *Condition {
	return &Condition{Name: name, SQLState: sqlstate, params: params, message: message}
}

var limitExceeded = Define(sqlerr.LimitExceeded, "54000", "limit value", "over the limit on {limit}, which is {value}")

// Limit returns the error for input past one of sqlpath's own limits.
func Limit(at ast.Span, limit string, value int) *sqlerr.Error {
	return limitExceeded.New(at, limit, fmt.Sprint(value))
}

// New returns an error at a span, with one value for each of the condition's parameters.
func (c *Condition) New(at ast.Span, values ...string) *sqlerr.Error {
	err := &sqlerr.Error{Condition: c.Name, SQLState: c.SQLState, Span: sqlerr.Span{Start: at.Start, End: at.End}}
	if len(values) > 0 {
		err.Params = make(map[string]string, len(values))
	}
	names := strings.Fields(c.params)
	for i, value := range values {
		err.Params[names[i]] = value
	}
	var message strings.Builder
	for rest := c.message; rest != ""; {
		text, after, _ := strings.Cut(rest, "{")
		param, after, _ := strings.Cut(after, "}")
		message.WriteString(text + Clip(err.Params[param]))
		rest = after
	}
	err.Message = message.String()
	return err
}

// maxEcho is how many bytes of a user's text a message repeats.
const maxEcho = 300

// Clip shortens text that a message repeats.
func Clip(text string) string {
	if len(text) <= maxEcho {
		return text
	}
	return strings.ToValidUTF8(text[:maxEcho], "") + "..."
}

// Locator fills in the lines and columns of spans in one text. It is quickest
// when each span is near the last one.
type Locator struct {
	text                 string
	offset, line, column int
}

// NewLocator returns a Locator for text.
func NewLocator(text string) Locator { return Locator{text: text, line: 1, column: 1} }

// Locate sets the line and column of span from its start.
func (l *Locator) Locate(span *sqlerr.Span) {
	to := min(max(span.Start, 0), len(l.text))
	between := l.text[min(to, l.offset):max(to, l.offset)]
	lines := strings.Count(between, "\n")
	direction := 1
	if to < l.offset {
		direction = -1
	}
	l.line += direction * lines
	if lines == 0 {
		l.column += direction * utf8.RuneCountInString(between)
	} else {
		l.column = 1 + utf8.RuneCountInString(l.text[strings.LastIndexByte(l.text[:to], '\n')+1:to])
	}
	l.offset = to
	span.Line, span.Column = l.line, l.column
}
