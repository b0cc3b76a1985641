package audit

import (
	"io"

	"sqlpath.example/sqlpath.git/internal/report"
)

// Streams is where an audit reads a log named "-", and writes.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
	// Color says that Out is a terminal whose user wants colour.
	Color bool
	// Progress counts statements.
	Progress *report.Progress
}
