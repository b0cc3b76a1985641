package model

// Mode says how much of the world a session knows.
type Mode int

// The modes.
const (
	Replay Mode = iota
	Setup
	Review
)

// Limits bound the work on one statement. A zero field keeps its default.
type Limits struct {
	_ struct{}
	// StatementBytes bounds a statement, also after substitution. Default 64 MiB.
	StatementBytes int
	// Nesting bounds the depth of brackets, CASE, types and blocks. Default 1,000.
	Nesting int
	// ViewDepth bounds views, functions and EXECUTE IMMEDIATE within each
	// other, beside spark.sql.view.maxNestedViewDepth. Default 256.
	ViewDepth int
	// Columns bounds the columns of one relation, after stars expand. Default 100,000.
	Columns int
}
