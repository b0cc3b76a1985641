package exec

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/bind"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// setPath expands the elements once, and stores the result (rules P3 to P7).
func (x executor) setPath(node *ast.SetPath) {
	set := x.State.ExpandPath(node.Elements)
	x.notePath(set.Path, func(entry int) ast.Span { return node.Spans[set.Sources[entry]] })
	switch {
	case !x.settings().PathEnabled:
		x.b.Report(bind.Running, node.Span, cond.PathDisabled.New(node.Span, dialect.PathEnabledKey))
	case set.Duplicate >= 0:
		at := node.Spans[set.Sources[set.Duplicate]]
		x.b.Report(bind.Running, at, cond.DuplicatePathEntry.New(at, duplicateText(set.Path.At(set.Duplicate, nil))))
	default:
		x.change(func(s *state.State) { s.StoredPath = &set.Path })
	}
}

// notePath records the entries of a path that the statement gives.
func (x executor) notePath(p path.Path, spanOf func(entry int) ast.Span) {
	duplicates := p.Duplicates(x.settings().CaseSensitive)
	for i, entry := range p.Names(nil) {
		x.PathEntries = append(x.PathEntries, PathEntry{Name: entry, Span: x.b.Place(spanOf(i)), Duplicate: duplicates[i]})
	}
}

// duplicateText prints an entry as Spark does here: only parts with a dot are backticked.
func duplicateText(entry path.Name) string {
	if entry == nil {
		return "current_schema"
	}
	parts := slices.Clone(entry)
	for i, part := range parts {
		if strings.Contains(part, ".") {
			parts[i] = "`" + part + "`"
		}
	}
	return strings.Join(parts, ".")
}
