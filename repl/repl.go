// Package repl is sqlpath's interactive shell.
package repl

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"

	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/source/plainsql"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/parser"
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
	options.In = cmp.Or[io.Reader](options.In, os.Stdin)
	options.Out = cmp.Or[io.Writer](options.Out, os.Stdout)
	options.Err = cmp.Or[io.Writer](options.Err, os.Stderr)
	s := &shell{
		session: session,
		out:     report.NewPrinter(options.Out, report.UseColor(options.Out)),
		errs:    report.NewPrinter(options.Err, report.UseColor(options.Err)),
		detail:  report.Detail{Explain: options.Explain, All: options.All},
	}
	if options.In != os.Stdin || !report.IsTerminal(os.Stdin) {
		return s.loop(ctx, newPlainInput(options.In))
	}
	editor, err := newEditor(ctx, session, options, s.warn)
	if err != nil {
		return err
	}
	defer editor.close()
	s.errs.Line(s.errs.Paint(report.Dim, `End a statement with a semicolon. \help lists the commands, and \q quits.`))
	return s.loop(ctx, editor)
}

// input is where the shell's lines come from.
type input interface {
	// read returns a line, errInterrupted or [io.EOF].
	read(prompt string) (string, error)
	// remember is given each whole entry.
	remember(entry string)
}

var (
	errInterrupted = errors.New("interrupted")
	errQuit        = errors.New("quit")
)

type shell struct {
	session   *resolve.Session
	out, errs *report.Printer
	detail    report.Detail
	// pending holds the lines of a statement that has not ended yet.
	pending strings.Builder
}

func (s *shell) loop(ctx context.Context, in input) error {
	for ctx.Err() == nil {
		line, err := in.read(s.prompt())
		if err == nil {
			err = s.take(ctx, in, line)
		}
		switch {
		case errors.Is(err, errInterrupted):
			s.pending.Reset()
		case errors.Is(err, io.EOF), errors.Is(err, errQuit):
			if s.pending.Len() > 0 {
				s.warn(errors.New("the last statement has no semicolon, and was not run"))
			}
			return nil
		case err != nil:
			return err
		}
	}
	return ctx.Err()
}

// take runs a line if it is a command or ends a statement, and otherwise keeps it.
func (s *shell) take(ctx context.Context, in input, line string) error {
	if command, argument, ok := parseCommand(line, s.pending.Len() > 0); ok {
		in.remember(line)
		return s.attempt(ctx, func(ctx context.Context) error { return command.run(s, ctx, argument) })
	}
	first := s.pending.Len() == 0
	s.pending.WriteString(line + "\n")
	script := s.pending.String()
	if first && len(parser.Split(script)) == 0 {
		s.pending.Reset()
		return nil
	}
	// The cheap test keeps a long paste from being split again at every line.
	mayEnd := strings.Contains(line, ";") || strings.Contains(line, "*/")
	if !mayEnd || !scan.Complete(script) {
		return nil
	}
	s.pending.Reset()
	in.remember(script)
	return s.attempt(ctx, func(ctx context.Context) error {
		file := plainsql.Script("", script)
		return s.runner(len(file.Items) > 1).File(ctx, file)
	})
}

// attempt does work that Ctrl-C can cancel, and whose failure does not end the shell.
func (s *shell) attempt(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	err := work(ctx)
	switch {
	case err == nil, errors.Is(err, errQuit):
		return err
	case ctx.Err() != nil:
		s.errs.Line("cancelled")
	default:
		s.errs.Diagnostic(diag.Diagnostic{Severity: diag.Error, Message: err.Error()})
	}
	return nil
}

func (s *shell) warn(err error) {
	s.errs.Diagnostic(diag.Diagnostic{Severity: diag.Warning, Message: err.Error()})
}

func (s *shell) runner(headings bool) *workspace.Runner {
	runner := &workspace.Runner{Session: s.session, Output: output{s, headings}}
	if s.detail.Explain {
		runner.Options = []resolve.ResolveOption{resolve.Trace()}
	}
	return runner
}

// output shows statements as they are run.
type output struct {
	*shell
	headings bool
}

func (o output) Statement(s *workspace.Statement) {
	if o.headings {
		o.out.Heading(s)
	}
	shown := o.out.Result(s.Result, o.detail)
	if !shown && !o.headings && len(s.Result.Errors) == 0 {
		o.out.Line("  ", o.out.Paint(report.Dim, "OK"))
	}
	o.errs.Diagnostics(s)
}

func (o output) Diagnostic(d diag.Diagnostic) { o.errs.Diagnostic(d) }

const maxPromptSchema = 32

// prompt is short and ASCII, because the editor miscounts the width of anything else.
func (s *shell) prompt() string {
	current := s.session.CurrentSchema()
	if len(current) > 1 && current[0] == catalogconf.SessionCatalog {
		current = current[1:]
	}
	schema := strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, current.String())
	prompt := "sqlpath (" + phrase.Clip(schema, maxPromptSchema) + ")"
	if s.pending.Len() > 0 {
		prompt = strings.Repeat(" ", len(prompt)-len("...")) + "..."
	}
	return prompt + "> "
}
