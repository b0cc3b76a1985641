package resolve_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/resolve"
)

var update = flag.Bool("update", false, "rewrite the answers in testdata/sessions")

var answerLine = regexp.MustCompile(`(?m)^-->.*\n`)

// The start of a file's name chooses its options.
var sessionOptions = map[string][]resolve.Option{
	"review":     {resolve.WithMode(resolve.Review)},
	"databricks": {resolve.WithDialect(resolve.Databricks), resolve.WithMode(resolve.Review)},
}

func TestSessions(t *testing.T) {
	files, err := filepath.Glob("../testdata/sessions/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			want, err := os.ReadFile(file)
			require.NoError(t, err)
			prefix, _, _ := strings.Cut(filepath.Base(file), "-")
			got := annotate(t, newSession(t, sessionOptions[prefix]...), answerLine.ReplaceAllString(string(want), ""))
			if *update {
				require.NoError(t, os.WriteFile(file, []byte(got), 0o644))
				return
			}
			assert.Equal(t, string(want), got)
		})
	}
}

// annotate runs a script, and writes the answer to each statement under it.
func annotate(t *testing.T, s *resolve.Session, script string) string {
	var out strings.Builder
	done := 0
	for _, span := range parser.Split(script) {
		res, _ := s.Exec(t.Context(), script[span.Start:span.End])
		end := span.End + strings.IndexByte(script[span.End:], '\n') + 1
		out.WriteString(script[done:end])
		done = end
		for _, line := range answer(res) {
			out.WriteString("--> " + line + "\n")
		}
	}
	return out.String() + script[done:]
}

func answer(res *resolve.Result) (lines []string) {
	for _, b := range res.Bindings {
		line := fmt.Sprintf("%s %s", b.Kind, b.Ref)
		switch {
		case b.Status == resolve.Unchecked:
			line += " is unchecked (" + string(b.Unchecked) + ")"
		case b.Status == resolve.Failed || b.Kind == resolve.Column || b.Role == resolve.Create:
			continue
		case b.Target != nil:
			line += " is " + b.Target.String()
		}
		if len(b.Via) > 0 {
			line += ", via " + strings.Join(phrase.Names(b.Via), ", ")
		}
		lines = append(lines, line)
	}
	for _, row := range res.Rows {
		lines = append(lines, "row "+strings.Join(cells(row), " | "))
	}
	for _, w := range res.Warnings {
		lines = append(lines, "warning "+w.Code+": "+w.Message)
		if w.Hint != "" {
			lines = append(lines, "hint: "+w.Hint)
		}
	}
	for _, err := range res.Errors {
		lines = append(lines, "error "+err.Error())
		if err.Hint != "" {
			lines = append(lines, "hint: "+err.Hint)
		}
	}
	return lines
}

func newSession(t testing.TB, options ...resolve.Option) *resolve.Session {
	s, err := resolve.NewSession(options...)
	require.NoError(t, err)
	return s
}

func mustExec(t testing.TB, s *resolve.Session, statements ...string) (last *resolve.Result) {
	t.Helper()
	for _, sql := range statements {
		var err error
		last, err = s.Exec(t.Context(), sql)
		require.NoError(t, err, sql)
	}
	return last
}
