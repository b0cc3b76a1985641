package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/term"

	"sqlpath.example/sqlpath.git/internal/report"
)

// pager holds back the output of one entry, to see whether it fits the screen. A nil pager holds nothing.
type pager struct {
	command string
	held    bytes.Buffer
}

// newPager returns nil unless the output is the terminal, and there is a program to page it.
func newPager(out io.Writer) *pager {
	command, chosen := os.LookupEnv("PAGER")
	if _, err := exec.LookPath("less"); !chosen && err == nil && os.Getenv("TERM") != "dumb" {
		command = "less"
	}
	if strings.TrimSpace(command) == "" || out != os.Stdout || !report.IsTerminal(os.Stdout) {
		return nil
	}
	return &pager{command: command}
}

// around returns the writer to use for a stream. What goes to the terminal is held, in order.
func (p *pager) around(stream io.Writer) io.Writer {
	if file, isFile := stream.(*os.File); p != nil && isFile && report.IsTerminal(file) {
		return &p.held
	}
	return stream
}

// cannotExecute is the least of the statuses with which sh says that it could not run a command.
const cannotExecute = 126

// flush shows what is held. If the pager cannot be run, it is shown without.
func (p *pager) flush() (fault error) {
	if p == nil {
		return nil
	}
	defer p.held.Reset()
	if !fitsScreen(p.held.String()) {
		cmd := program(p.command)
		cmd.Stdin = bytes.NewReader(p.held.Bytes())
		if _, set := os.LookupEnv("LESS"); !set {
			cmd.Env = append(os.Environ(), "LESS=FRX") // keep the colours, and leave the text on the screen
		}
		err := cmd.Run()
		if exit, ran := errors.AsType[*exec.ExitError](err); err == nil || ran && exit.ExitCode() < cannotExecute {
			return nil
		}
		fault = fmt.Errorf("$PAGER could not be run: %w", err)
	}
	_, _ = os.Stdout.Write(p.held.Bytes())
	return fault
}

var colourCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*m") })

// fitsScreen leaves a row for the prompt. A terminal of no size fits anything.
func fitsScreen(text string) bool {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width <= 0 || height <= 0 {
		return true
	}
	rows := 1
	for line := range strings.Lines(text) {
		cells := report.Width(colourCode().ReplaceAllString(strings.TrimSuffix(line, "\n"), ""))
		rows += 1 + max(cells-1, 0)/width
		if rows > height {
			return false
		}
	}
	return true
}
