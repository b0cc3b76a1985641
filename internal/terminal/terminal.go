// Package terminal reads a shell's input line by line: with a prompt, an editor,
// a history and a pager on a terminal, and plainly from anything else.
package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/complete"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/shell"
	"sqlpath.example/sqlpath.git/internal/source/plainsql"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/resolve"
)

// Options are those of repl.Options, and what only the command knows.
type Options struct {
	In          io.Reader
	Out, Err    io.Writer
	HistoryFile string
	Detail      report.Detail
	// Home is where the session started.
	Home *workspace.Home
	// Greeting is shown on a terminal, before the usual line.
	Greeting []string
}

// Run is repl.Run.
func Run(ctx context.Context, session *resolve.Session, options Options) error {
	isTerminal := options.In == os.Stdin && report.IsTerminal(os.Stdin)
	t := &terminal{errs: report.NewPrinter(options.Err, report.UseColor(options.Err))}
	out, errs := options.Out, options.Err
	if isTerminal {
		t.pager = newPager(out)
		out, errs = t.pager.around(out), t.pager.around(errs)
	}
	output := report.NewConsole(out, errs, report.UseColor(options.Out), report.UseColor(options.Err))
	t.shell = &shell.Shell{Session: session, Out: &report.Run{Output: output, Detail: options.Detail}, Home: options.Home}
	if !isTerminal {
		t.in = newPlainInput(options.In)
		return t.loop(ctx)
	}
	editor, err := newEditor(options, func(line string, cursor int) complete.Completion { return t.complete(ctx, line, cursor) }, t.warn)
	if err != nil {
		return err
	}
	defer editor.close()
	for _, line := range append(options.Greeting, `End a statement with a semicolon. \help lists the commands, and \q quits.`) {
		t.errs.Line(t.errs.Paint(report.Dim, line))
	}
	t.in, t.canEdit = editor, true
	return t.loop(ctx)
}

// input is where the lines come from.
type input interface {
	// read returns a line, errInterrupted or [io.EOF].
	read(prompt string) (string, error)
	// remember is given each whole entry.
	remember(entry string)
}

var errInterrupted = errors.New("interrupted")

type terminal struct {
	shell   *shell.Shell
	in      input
	errs    *report.Printer
	pager   *pager
	canEdit bool
	// pending holds the lines of a statement that has not ended yet, and last the SQL that was last run.
	pending strings.Builder
	last    string
}

func (t *terminal) loop(ctx context.Context) error {
	for ctx.Err() == nil {
		line, err := t.in.read(t.prompt())
		if err == nil {
			err = t.take(ctx, line)
		}
		switch {
		case errors.Is(err, errInterrupted):
			t.pending.Reset()
		case errors.Is(err, io.EOF), errors.Is(err, shell.ErrQuit):
			if t.pending.Len() > 0 {
				t.warn(errors.New("the last statement has no semicolon, and was not run"))
			}
			return nil
		case err != nil:
			return err
		}
	}
	return ctx.Err()
}

// bareCommands are understood without their backslash.
var bareCommands = map[string]string{"quit": `\q`, "exit": `\q`, "help": `\help`}

// take runs the commands of a line and the statements that it ends, and keeps the rest.
func (t *terminal) take(ctx context.Context, line string) error {
	if command, ok := bareCommands[strings.ToLower(strings.Trim(line, "; \t"))]; ok && t.pending.Len() == 0 {
		line = command
	}
	for strings.Contains(line, `\`) {
		start, end, _, found := shell.FindCommand(t.pending.String(), line)
		if !found {
			break
		}
		if err := t.takeSQL(ctx, line[:start]); err != nil {
			return err
		}
		if err := t.command(ctx, line[start:end]); err != nil {
			return err
		}
		line = strings.TrimLeft(line[end:], "; \t")
		if line == "" {
			return nil
		}
	}
	return t.takeSQL(ctx, line+"\n")
}

func (t *terminal) command(ctx context.Context, text string) error {
	text = strings.TrimSpace(text)
	if slices.Equal(strings.Fields(shell.Masked(text)), strings.Fields(text)) {
		t.in.remember(text)
	}
	if shell.IsEdit(text) && t.canEdit {
		return t.edit(ctx)
	}
	t.shell.Out.Echoed = true
	return t.attempt(ctx, func(ctx context.Context) error { return t.shell.Command(ctx, text, diag.Place{}) })
}

func (t *terminal) takeSQL(ctx context.Context, sql string) error {
	first := t.pending.Len() == 0
	t.pending.WriteString(sql)
	script := t.pending.String()
	if first && len(parser.Split(script)) == 0 {
		t.pending.Reset()
		return nil
	}
	// The cheap test keeps a long paste from being split again at every line.
	mayEnd := strings.Contains(sql, ";") || strings.Contains(sql, "*/")
	if !mayEnd || !scan.Complete(script) {
		return nil
	}
	t.pending.Reset()
	t.in.remember(script)
	t.last = script
	file := plainsql.Script("", script)
	t.shell.Out.Echoed = len(file.Items) == 1
	return t.attempt(ctx, func(ctx context.Context) error { return t.shell.SQL(ctx, file) })
}

// attempt does work that Ctrl-C can cancel, and whose failure does not end the shell.
func (t *terminal) attempt(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	err := work(ctx)
	isCancelled := ctx.Err() != nil
	if fault := t.pager.flush(); fault != nil {
		t.warn(fault)
	}
	switch {
	case err == nil, errors.Is(err, shell.ErrQuit):
		return err
	case isCancelled:
		t.errs.Line("cancelled")
	default:
		t.errs.Diagnostic(diag.Diagnostic{Severity: diag.Error, Message: err.Error()})
	}
	return nil
}

func (t *terminal) warn(err error) {
	t.errs.Diagnostic(diag.Diagnostic{Severity: diag.Warning, Message: err.Error()})
}

const maxPromptSchema = 32

// prompt is short and ASCII, because the editor miscounts the width of anything else.
func (t *terminal) prompt() string {
	current := t.shell.Session.CurrentSchema()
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
	if t.pending.Len() > 0 {
		prompt = strings.Repeat(" ", len(prompt)-len("...")) + "..."
	}
	return prompt + "> "
}
