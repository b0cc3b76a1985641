// Package answers runs scripts that carry the answer to each statement, on lines that start with -->.
package answers

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/internal/atomicfile"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/resolve"
)

const marker = "-->"

// Script is a file of SQL, and the answers that it holds.
type Script struct {
	Steps []*Step

	file *source.File
	// options are those that the comments above its first statement ask for.
	options    []resolve.Option
	hasAnswers bool
}

// Step is one statement of a script.
type Step struct {
	resolve.Span
	// Want holds the answer that is written under it.
	Want []string
	// Got and Result are set by [Script.Run].
	Got    []string
	Result *resolve.Result

	// after is the text up to the next statement, less the answer.
	after string
}

// Differs reports whether the statement got another answer than the written one.
func (s *Step) Differs() bool { return !slices.Equal(s.Want, s.Got) }

// Read finds the statements of a file, and what it says of them.
func Read(file *source.File) (*Script, error) {
	text, s := file.Text.Content, &Script{file: file}
	end := len(text)
	for _, span := range slices.Backward(parser.Split(text)) {
		step := &Step{Span: span}
		s.hasAnswers = step.readAnswer(text[span.End:end]) || s.hasAnswers
		s.Steps, end = append(s.Steps, step), span.Start
	}
	slices.Reverse(s.Steps)
	return s, s.readOptions(text[:end])
}

// IsMarked reports whether the file says that it is a script: by a line that is certainly an answer, a bare --> or an option.
func (s *Script) IsMarked() bool { return s.hasAnswers || s.options != nil }

// readAnswer takes the answer out of the text that follows a statement, and reports whether any of it is certain.
func (s *Step) readAnswer(text string) (found bool) {
	done := 0
	for class, span := range scan.Lexemes(text) {
		line, isMarked := strings.CutPrefix(text[span.Start:span.End], marker)
		line = strings.TrimSpace(line)
		if class != scan.Comment || !isMarked || !isAnswer(line) {
			continue
		}
		if line != "" {
			s.Want = append(s.Want, line)
		}
		s.after, done, found = strings.TrimRight(s.after+text[done:span.Start], " \t"), span.End, found || isCertain(line)
		if strings.HasSuffix(s.after, "\n") {
			_, done = source.LineEnd(text, span.Start)
		}
	}
	s.after += text[done:]
	return found
}

var (
	optionLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^--\s*sqlpath:\s*(mode|dialect)\b[ \t=]*(.*?)\s*$`)
	})
	modes = map[string]resolve.Mode{"replay": resolve.Replay, "setup": resolve.Setup, "review": resolve.Review}
)

func (s *Script) readOptions(head string) error {
	for _, at := range optionLine().FindAllStringSubmatchIndex(head, -1) {
		key, value := head[at[2]:at[3]], head[at[4]:at[5]]
		mode, isMode := modes[value]
		switch {
		case key == "dialect":
			s.options = append(s.options, resolve.WithDialect(resolve.Dialect(value)))
		case isMode:
			s.options = append(s.options, resolve.WithMode(mode))
		default:
			return s.file.ErrorAt(at[4], "unknown mode %q: the modes are replay, setup and review", value)
		}
	}
	return nil
}

// Run runs the statements in a clone of a session. It stops at one that gets no answer, as when a catalog is down.
func (s *Script) Run(ctx context.Context, start *resolve.Session) error {
	session, err := start.With(s.options...)
	if err != nil {
		return s.file.ErrorAt(0, "%w", err)
	}
	for _, step := range s.Steps {
		step.Result, err = session.Exec(ctx, s.file.Text.Content[step.Start:step.End])
		if _, atFault := errors.AsType[*resolve.Error](err); err != nil && !atFault {
			return s.file.ErrorAt(step.Start, "%w", err)
		}
		step.Got = Of(step.Result)
	}
	return nil
}

// Differs reports whether any statement got another answer than the written one.
func (s *Script) Differs() bool { return slices.ContainsFunc(s.Steps, (*Step).Differs) }

// Save writes the answers that the statements got into the file, and leaves the rest of it as it was saved.
func (s *Script) Save() error {
	text, newline := s.file.Text.Content, "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	staysMarked := s.options != nil || slices.ContainsFunc(s.Steps, func(step *Step) bool { return slices.ContainsFunc(step.Got, isCertain) })
	var out strings.Builder
	for i, step := range s.Steps {
		lines := step.Got
		if i == 0 {
			out.WriteString(text[:step.Start])
		}
		if i == 0 && !staysMarked {
			lines = append([]string{""}, lines...)
		}
		out.WriteString(text[step.Start:step.End] + step.answered(lines, newline))
	}
	held, err := s.file.Encode(text)
	if err != nil {
		return err
	}
	data, err := s.file.Encode(out.String())
	if err != nil {
		return err
	}
	return atomicfile.Rewrite(s.file.Name, held, data, 0o644)
}

// answered returns what follows the statement, with its answer under the line on which it ends.
func (s *Step) answered(lines []string, newline string) string {
	if len(lines) == 0 {
		return s.after
	}
	answer := ""
	for _, line := range lines {
		answer += strings.TrimSpace(marker+" "+line) + newline
	}
	from := 0
	for _, span := range scan.Lexemes(s.after) {
		if s.after[span.Start:span.End] != ";" && strings.Contains(s.after[from:span.Start], "\n") {
			break
		}
		from = span.End
	}
	if end := strings.IndexByte(s.after[from:], '\n'); end >= 0 {
		return s.after[:from+end+1] + answer + s.after[from+end+1:]
	}
	return strings.TrimRight(s.after, " \t") + newline + answer
}
