package audit

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/source"
)

// Ignores holds the lists of codes in a file's ignore comments. The list of a bare comment is empty.
type Ignores struct {
	file  [][]string
	lines map[diag.Position][][]string
}

// IgnoresOf reads "sqlpath: ignore CODE, ..." and "sqlpath: ignore-file CODE, ...".
// The first speaks for its own line, or for the next if it stands alone.
func IgnoresOf(file *source.File) Ignores {
	const marker = "sqlpath:"
	s := Ignores{lines: map[diag.Position][][]string{}}
	for _, comment := range file.Comments(marker) {
		_, directive, _ := strings.Cut(comment.Text, marker)
		directive, _, _ = strings.Cut(directive, "(")
		words := strings.Fields(strings.ReplaceAll(directive, ",", " "))
		if len(words) == 0 {
			continue
		}
		codes := withoutReason(words[1:])
		switch words[0] {
		case "ignore-file":
			s.file = append(s.file, codes)
		case "ignore":
			lines := []int{comment.Start.Line}
			_, rest := comment.End.Excerpt()
			if comment.Alone && strings.TrimSpace(rest) == "" {
				lines = append(lines, comment.End.Line+1)
			}
			for _, line := range lines {
				at := diag.Position{Cell: comment.Start.Cell, Line: line}
				s.lines[at] = append(s.lines[at], codes)
			}
		}
	}
	return s
}

// withoutReason cuts a list before the first plain word that follows a code.
func withoutReason(words []string) []string {
	for i := 1; i < len(words); i++ {
		if !strings.ContainsAny(words[i], "-_") {
			return words[:i]
		}
	}
	return words
}

// Name reports whether a comment names a diagnostic's code, on its line or where its statement opens.
func (s Ignores) Name(d diag.Diagnostic) bool {
	lists := s.at(d.Position)
	if d.Basis != nil && len(s.lines) > 0 {
		lists = append(lists, s.at(d.Basis.Opening())...)
	}
	return slices.ContainsFunc(lists, func(codes []string) bool { return Covers(codes, d.Code) })
}

// Silence reports whether a comment on a finding's line names its code or is bare. A notice may also be named as for diff.
func (s Ignores) Silence(d diag.Diagnostic) bool {
	onLine := slices.ContainsFunc(s.at(d.Position), func(codes []string) bool { return len(codes) == 0 || Covers(codes, d.Code) })
	return onLine || d.Severity == diag.Notice && s.Name(d)
}

func (s Ignores) at(at diag.Position) [][]string {
	return slices.Concat(s.file, s.lines[diag.Position{Cell: at.Cell, Line: at.Line}])
}

// Covers reports whether a list names a code, or the condition that it is a case of.
func Covers(list []string, code string) bool {
	condition, _, _ := strings.Cut(code, ".")
	return slices.ContainsFunc(list, func(name string) bool {
		return strings.EqualFold(name, code) || strings.EqualFold(name, condition)
	})
}
