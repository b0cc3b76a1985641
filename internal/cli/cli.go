// Package cli is the sqlpath command: its flags, subcommands and exit statuses.
package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// The exit statuses.
const (
	exitClean     = 0
	exitFindings  = 1
	exitCannotRun = 2
)

// A command returns one of these once it has said all there is to say.
// Any other error is printed, and means exitCannotRun.
var (
	errFindings  = errors.New("a statement failed, or there are findings")
	errCannotRun = errors.New("could not run")
)

func usagef(format string, args ...any) error { return workspace.Usagef(format, args...) }

// app is what the commands share.
type app struct {
	stdin, stdout, stderr *os.File
	// settings and format hold the shared flags.
	settings workspace.Settings
	format   string
	starter  workspace.Starter
	closers  []func() error
	// headroom spaces out garbage collections. An audit streams, and keeps so little alive that they would
	// otherwise run without pause, and stop every core each time. The bytes are never touched, so never resident.
	headroom []byte
}

// Main runs the command line, and returns the exit status.
func Main() int {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	a.starter = workspace.Starter{Init: printer(a.stderr).InitOutput(), Warn: printer(a.stderr).Warning}
	defer a.close()
	cmd, err := a.rootCommand().ExecuteContextC(context.Background())
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case !errors.Is(err, errCannotRun):
		a.complain(cmd, err)
	}
	return exitCannotRun
}

// onExit has a connection closed when the command ends.
func (a *app) onExit(closer func() error) { a.closers = append(a.closers, closer) }

func (a *app) close() {
	a.starter.Close()
	for _, closer := range slices.Backward(a.closers) {
		_ = closer() // only connections that were read from: nothing can be lost
	}
}

// printer returns a printer straight onto a stream.
func printer(stream *os.File) *report.Printer {
	return report.NewPrinter(stream, report.UseColor(stream))
}

func (a *app) output() *report.Output { return report.NewOutput(a.stdout, a.stderr, a.format) }

func (a *app) complain(cmd *cobra.Command, err error) {
	p := printer(a.stderr)
	// A URL given in the wrong place is repeated by whatever refuses it.
	message := secret.Scrubber{}.WithURLs(os.Args...).Replace(err.Error())
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok && unreadable.Op == "stat" {
		message = strings.Replace(message, "stat ", "open ", 1)
	}
	prefix := p.Paint(report.Red, "sqlpath:") + " "
	for line := range strings.SplitSeq(strings.TrimSpace(message), "\n") {
		p.Line(prefix, p.Paint(report.Plain, phrase.Clip(line, 4000)))
		prefix = "  "
	}
	if fault, ok := errors.AsType[*resolve.Error](err); ok && fault.Hint != "" {
		p.Line("  ", p.Paint(report.Cyan, "hint:"), " ", p.Paint(report.Plain, fault.Hint))
	}
	if _, ok := errors.AsType[workspace.UsageError](err); ok {
		p.Line("Run '", cmd.CommandPath(), " --help' for usage.")
	}
}

// checkFormat refuses a --format that the command does not write.
func (a *app) checkFormat(formats ...string) error {
	if slices.Contains(formats, a.format) {
		return nil
	}
	return usagef("--format %s: this command writes %s", a.format, strings.Join(formats, ", "))
}
