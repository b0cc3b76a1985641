// Package shell runs SQL and backslash commands in one session. They come from
// a pipe or an argument as a script, or line by line from package terminal.
package shell

import (
	"context"
	"io"
	"slices"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// Shell is a session, what has been run in it, and where its answers go.
type Shell struct {
	Session *resolve.Session
	Out     *report.Run
	// Stdin, if set, is what [workspace.StdinName] names.
	Stdin io.Reader
	// Home is where the session started.
	Home *workspace.Home
	// Options are for every statement.
	Options []resolve.ResolveOption
	// Failed counts the statements and commands that were at fault, and Unanswered those that got no answer.
	Failed, Unanswered int

	past past
	// depth counts the files that are being included.
	depth int
}

// Files runs files and query logs, of which only standard input may hold commands.
// Its error is never a statement's or a command's own, but may be [ErrQuit].
func (s *Shell) Files(ctx context.Context, names ...string) error {
	return s.run(func(r *workspace.Runner) error { return r.Paths(ctx, names...) })
}

// SQL runs a file that holds no command.
func (s *Shell) SQL(ctx context.Context, file *source.File) error {
	return s.run(func(r *workspace.Runner) error { return r.File(ctx, file) })
}

func (s *Shell) run(work func(*workspace.Runner) error) error {
	runner := &workspace.Runner{Session: s.Session, Stdin: s.Stdin, RunScript: s.Script, ScriptName: workspace.StdinName, Output: &recorder{s, s.Session.Clone()}}
	runner.Options = slices.Clip(s.Options)
	if s.Out.Detail.Explain {
		runner.Options = append(runner.Options, resolve.Trace())
	}
	err := work(runner)
	s.Failed += runner.Failed
	s.Unanswered += runner.Unanswered
	return err
}

// recorder shows each statement, and adds it to the shell's past.
type recorder struct {
	shell *Shell
	// before is the session as the next statement finds it.
	before *resolve.Session
}

func (r *recorder) Statement(s *workspace.Statement) {
	r.shell.Out.Statement(s)
	r.shell.past.add(s, r.before)
	r.before = r.shell.Session.Clone()
}

func (r *recorder) Diagnostic(d diag.Diagnostic) { r.shell.Out.Diagnostic(d) }
