package terminal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/internal/atomicfile"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/resolve"
)

const historyLimit = 1000

// history is a file of one entry a line. The editor is not given it, because
// the editor makes it readable by all whenever it trims it.
type history struct {
	// file is empty if nothing is kept.
	file string
	last string
}

// load returns the latest entries, and trims a file that has grown long.
func (h *history) load() ([]string, error) {
	data, err := os.ReadFile(h.file)
	if h.file == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	all := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	latest := all[max(len(all)-historyLimit, 0):]
	if len(all) > 2*historyLimit {
		err = atomicfile.Rewrite(h.file, data, []byte(strings.Join(latest, "\n")+"\n"), 0o600)
	}
	return slices.DeleteFunc(latest, func(line string) bool { return !isShowable(strings.ReplaceAll(line, "\t", " ")) }), err
}

// isShowable reports whether the editor, which escapes nothing, can be given text.
func isShowable(text string) bool { return phrase.Escape(text) == text }

func (h *history) add(line string) error {
	if h.file == "" || line == h.last {
		return nil
	}
	h.last = line
	if err := os.MkdirAll(filepath.Dir(h.file), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(h.file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(line + "\n")
	return errors.Join(err, f.Close())
}

func holdsSecret(entry string) bool {
	isMasked := func(sql string) bool { return secret.MaskSQL(sql) != sql }
	return isMasked(entry) || slices.ContainsFunc(parser.Split(entry), func(s resolve.Span) bool { return isMasked(entry[s.Start:s.End]) })
}

// lineBreak stands, in an entry folded onto one line, for a break that a space cannot replace.
const lineBreak = "␤"

// closedLine matches a line that certainly ends outside any string, quoted name or comment.
var closedLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^'"\x60$/-]|[$/-]([^'"\x60$*-]|$)|'[^'\\]*'|"[^"\\]*"|\x60[^\x60]*\x60)*$`)
})

// fold puts an entry on one line, without changing what it means.
func fold(entry string) string {
	var folded strings.Builder
	rest := strings.TrimSpace(entry)
	for {
		line, after, more := strings.Cut(rest, "\n")
		if !more || !closedLine().MatchString(line) {
			return folded.String() + strings.ReplaceAll(rest, "\n", lineBreak)
		}
		folded.WriteString(strings.TrimRight(line, " \t") + " ")
		rest = strings.TrimLeft(after, " \t\n")
	}
}

func unfold(line string) string { return strings.ReplaceAll(line, lineBreak, "\n") }
