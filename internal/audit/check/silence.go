package check

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/source"
)

// silence holds what a file's comments ask to have ignored. An empty list of codes stands for all.
type silence struct {
	file  [][]string
	lines map[diag.Position][][]string
}

// silenceOf reads "sqlpath: ignore CODE, ..." and "sqlpath: ignore-file CODE, ...".
// The first speaks for its own line, or for the next if it stands alone.
func silenceOf(file *source.File) silence {
	const marker = "sqlpath:"
	s := silence{lines: map[diag.Position][][]string{}}
	for _, comment := range file.Comments(marker) {
		_, directive, _ := strings.Cut(comment.Text, marker)
		words := strings.Fields(strings.ReplaceAll(directive, ",", " "))
		if len(words) == 0 {
			continue
		}
		// Whatever follows the codes is the reason, and matches none.
		codes := words[1:]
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

func (s silence) covers(f *Finding) bool {
	matches := func(codes []string) bool { return len(codes) == 0 || covers(codes, f.Code) }
	return slices.ContainsFunc(s.file, matches) ||
		slices.ContainsFunc(s.lines[diag.Position{Cell: f.Cell, Line: f.Line}], matches)
}
