// Package repl is sqlpath's interactive shell.
package repl

import (
	"cmp"
	"context"
	"io"
	"os"

	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/terminal"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// Options adjust the shell. The zero value keeps no history between runs.
type Options struct {
	_ struct{}
	// In, Out and Err default to the process's standard streams. Lines can be
	// edited, completed and recalled only if In is standard input and a terminal.
	In       io.Reader
	Out, Err io.Writer
	// HistoryFile keeps what was entered, except statements that hold a secret.
	// Only its owner can read it.
	HistoryFile string
	// Explain starts the shell showing every candidate for each name.
	Explain bool
	// All starts the shell showing builtins and columns too.
	All bool
}

// Run reads statements and commands from its input, and applies them to
// session, until the input ends or the user quits. A statement that fails is
// shown and is not an error. Ctrl-C abandons the statement at hand; the end of
// ctx ends the shell once the current line has been read.
//
// The line editor owns the process's terminal: only one Run at a time may read from that.
func Run(ctx context.Context, session *resolve.Session, options Options) error {
	return terminal.Run(ctx, session, terminal.Options{
		In: cmp.Or[io.Reader](options.In, os.Stdin), Out: cmp.Or[io.Writer](options.Out, os.Stdout), Err: cmp.Or[io.Writer](options.Err, os.Stderr),
		Home: workspace.HomeOf(session), HistoryFile: options.HistoryFile, Detail: report.Detail{Explain: options.Explain, All: options.All},
	})
}
