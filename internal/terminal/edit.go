package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"sqlpath.example/sqlpath.git/internal/report"
)

// edit opens the statement being typed, or else the last one, and takes what is saved as if it were typed.
func (t *terminal) edit(ctx context.Context) error {
	var edited string
	_ = t.attempt(ctx, func(context.Context) (err error) {
		edited, err = editText(cmp.Or(t.pending.String(), t.last))
		if err == nil {
			t.pending.Reset()
		}
		return err
	})
	for line := range strings.Lines(edited) {
		line = strings.TrimRight(line, "\r\n")
		t.errs.Line(t.prompt(), t.errs.Paint(report.Plain, strings.ReplaceAll(line, "\t", "    ")))
		if err := t.take(ctx, line); err != nil {
			return err
		}
	}
	return nil
}

func editText(text string) (string, error) {
	if holdsSecret(text) {
		return "", errors.New("the statement holds a secret, which must not be written to a file")
	}
	file, err := os.CreateTemp("", "sqlpath-*.sql")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	editor := cmp.Or(strings.TrimSpace(os.Getenv("EDITOR")), strings.TrimSpace(os.Getenv("VISUAL")), "vi")
	if err := program(editor, file.Name()).Run(); err != nil {
		return "", fmt.Errorf("the editor failed, so nothing was run: %w", err)
	}
	edited, err := os.ReadFile(file.Name())
	return string(edited), err
}
