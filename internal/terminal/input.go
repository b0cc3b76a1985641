package terminal

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/chzyer/readline"

	"sqlpath.example/sqlpath.git/internal/report"
)

// plainInput reads what is not a terminal, which the editor would mangle.
type plainInput struct{ reader *bufio.Reader }

func newPlainInput(r io.Reader) plainInput { return plainInput{bufio.NewReader(r)} }

func (p plainInput) read(string) (string, error) {
	line, err := p.reader.ReadString('\n')
	if line == "" {
		return "", err
	}
	return strings.TrimRight(line, "\r\n"), nil
}

func (plainInput) remember(string) {}

// editor reads from a terminal. Read and close it on one goroutine.
type editor struct {
	readline *readline.Instance
	history  *history
	warn     func(error)
}

func newEditor(options Options, complete completer, warn func(error)) (*editor, error) {
	screen := readline.Stdout
	if options.Out != os.Stdout || !report.IsTerminal(os.Stdout) {
		screen = readline.Stderr
	}
	keys := &keys{complete: complete}
	instance, err := readline.NewEx(&readline.Config{
		Stdin:                  readline.NewCancelableStdin(pasteMarker{readline.Stdin}),
		Stdout:                 screen,
		AutoComplete:           keys,
		Listener:               keys,
		FuncFilterInputRune:    keys.filter,
		FuncGetWidth:           screenWidth,
		DisableAutoSaveHistory: true,
		HistoryLimit:           historyLimit,
		HistorySearchFold:      true,
		EOFPrompt:              "\n",
	})
	if err != nil {
		return nil, err
	}
	e := &editor{readline: instance, history: &history{file: options.HistoryFile}, warn: warn}
	lines, err := e.history.load()
	e.checkHistory(err)
	for _, line := range lines {
		_ = instance.SaveHistory(line) // it has no file to fail on
	}
	return e, nil
}

// screenWidth allows for a terminal that was never given a size.
func screenWidth() int {
	if width := readline.GetScreenWidth(); width > 0 {
		return width
	}
	return 80
}

func (e *editor) read(prompt string) (string, error) {
	e.readline.SetPrompt(prompt)
	line, err := e.readline.Readline()
	if errors.Is(err, readline.ErrInterrupt) {
		return "", errInterrupted
	}
	return unfold(line), err
}

func (e *editor) remember(entry string) {
	if holdsSecret(entry) {
		return
	}
	line := fold(entry)
	_ = e.readline.SaveHistory(line)
	e.checkHistory(e.history.add(line))
}

// checkHistory gives the file up at its first fault; the shell is still of use.
func (e *editor) checkHistory(err error) {
	if err != nil {
		e.warn(fmt.Errorf("history will not be saved: %w", err))
		e.history.file = ""
	}
}

func (e *editor) close() { _ = e.readline.Close() }

// pastedTab stands for a tab that must not complete. The editor has no use for this key, Ctrl-_.
const pastedTab = 0x1f

// pasteMarker tells pasted tabs from typed ones: more text arrives with them.
type pasteMarker struct{ io.Reader }

func (p pasteMarker) Read(buffer []byte) (int, error) {
	n, err := p.Reader.Read(buffer)
	for i, c := range bytes.TrimRight(buffer[:n], "\t") {
		if c == '\t' {
			buffer[i] = pastedTab
		}
	}
	return n, err
}
