// Package sqlerr describes what is wrong with a piece of SQL, and where.
package sqlerr

import "fmt"

// Span is a stretch of the SQL text that was passed in.
type Span struct {
	_ struct{}
	// Start and End are byte offsets; End is exclusive.
	Start, End int
	// Line and Column place Start. They begin at 1, and columns count code points.
	Line, Column int
}

// Error is a fault in SQL. Failures of anything else, such as a catalog that
// is down, are never of this type.
type Error struct {
	_ struct{}
	// Condition is Spark's error condition, such as TABLE_OR_VIEW_NOT_FOUND.
	// Conditions that Spark does not have start with SQLPATH_.
	Condition string
	SQLState  string
	// Params holds Spark's message parameters, spelled as Spark spells them.
	Params map[string]string
	// Message and Hint are for people, and may be reworded in any release.
	Message string
	Hint    string
	Span    Span
}

// Error returns the position, condition and message on one line.
func (e *Error) Error() string {
	if e.Span.Line == 0 {
		return fmt.Sprintf("[%s] %s", e.Condition, e.Message)
	}
	return fmt.Sprintf("%d:%d: [%s] %s", e.Span.Line, e.Span.Column, e.Condition, e.Message)
}
