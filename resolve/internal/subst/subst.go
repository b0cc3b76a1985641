// Package subst replaces ${name} in a statement, as Spark does before it
// parses, and maps positions back to the text as written.
package subst

import (
	"context"
	"encoding/hex"
	"sort"
	"strings"

	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/internal/sql/poll"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Text is a statement after substitution. A variable that is unset, or holds a
// secret, has become a hole: an identifier that [Restore] turns back into the reference.
type Text struct {
	SQL   string
	Edits []Edit
	// masked leads from the substituted text, which Edits are about, to SQL.
	masked secret.Masked
	// secrets are those of the substituted text, and isWritten says that this is known to be the text as written.
	secrets   secret.SQL
	isWritten bool
}

// Edit is one replaced reference.
type Edit struct {
	// From is its place in the text as written, and To in the substituted text.
	From, To ast.Span
	// Unset says that it stands for a variable that is not set.
	Unset bool
}

type expander struct {
	poller poll.Poller
	lookup func(key string) (string, bool)
	limit  int
	// done holds each variable's expansion, so that none is expanded twice.
	done   map[string]string
	active map[string]bool
	// reveal lets secrets be substituted, and unset counts the references to variables that are not set.
	reveal bool
	unset  int
}

// maxDepth bounds variables defined by variables, so that the stack is safe.
const maxDepth = 10_000

// Apply substitutes the variables of sql. The result is at most limit bytes long.
func Apply(ctx context.Context, sql string, lookup func(key string) (string, bool), limit int) (Text, *sqlerr.Error) {
	if !strings.Contains(sql, "${") {
		return Text{SQL: sql}, nil
	}
	x := expander{poller: poll.Poller{Context: ctx}, lookup: lookup, limit: limit, done: map[string]string{}, active: map[string]bool{}}
	return x.expand(sql)
}

// Reveal returns a value that is meant for a catalog's configuration, with the
// secrets that Apply held back filled in and other holes as they were written.
func Reveal(value string, lookup func(key string) (string, bool), limit int) (string, *sqlerr.Error) {
	x := expander{lookup: lookup, limit: limit, done: map[string]string{}, active: map[string]bool{}, reveal: true}
	text, err := x.expand(Restore(value))
	return Restore(text.SQL), err
}

func (x *expander) expand(text string) (Text, *sqlerr.Error) {
	var out strings.Builder
	var edits []Edit
	done := 0
	for from, ok := next(text, 0); ok; from, ok = next(text, done) {
		x.poller.Step()
		unset := x.unset
		value, err := x.value(text[from.Start+len("${") : from.End-len("}")])
		if err == nil && out.Len()+len(value)+len(text)-done > x.limit {
			err = fault.Limit(from, "the bytes of a statement after substitution", x.limit)
		}
		if err != nil {
			err.Span = sqlerr.Span{Start: from.Start, End: from.End}
			return Text{}, err
		}
		out.WriteString(text[done:from.Start])
		edits = append(edits, Edit{From: from, To: ast.Span{Start: out.Len(), End: out.Len() + len(value)}, Unset: x.unset > unset})
		out.WriteString(value)
		done = from.End
	}
	out.WriteString(text[done:])
	return Text{SQL: out.String(), Edits: edits}, nil
}

// next finds the first ${...} at or after an offset. A reference holds no space.
func next(text string, offset int) (ast.Span, bool) {
	for {
		start := strings.Index(text[offset:], "${")
		if start < 0 {
			return ast.Span{}, false
		}
		start += offset
		length := strings.IndexAny(text[start:], "} \t\r\n")
		if length < 0 {
			return ast.Span{}, false
		}
		offset = start + length + 1
		if text[offset-1] == '}' && length > len("${") {
			return ast.Span{Start: start, End: offset}, true
		}
	}
}

func (x *expander) value(reference string) (string, *sqlerr.Error) {
	key := reference
	switch prefix, name, _ := strings.Cut(reference, ":"); prefix {
	case "hivevar", "hiveconf", "spark", "sparkconf":
		key = name
	}
	if value, ok := x.done[key]; ok {
		return value, nil
	}
	value, ok := x.lookup(reference)
	if !ok {
		value, ok = x.lookup(key)
	}
	if !ok {
		value, ok = x.lookup("hivevar:" + key)
	}
	switch {
	case !ok:
		x.unset++
		return Hole(reference), nil
	case !x.reveal && secret.MaskValue(key, value) != value:
		return Hole(reference), nil
	case x.active[key]:
		return "", cond.SubstitutionCycle.New(ast.Span{}, key)
	case len(x.active) >= maxDepth:
		return "", fault.Limit(ast.Span{}, "variables defined by variables", maxDepth)
	}
	x.active[key] = true
	expanded, err := x.expand(value)
	delete(x.active, key)
	x.done[key] = expanded.SQL
	return expanded.SQL, err
}

// Hole returns the identifier that stands for an unset variable.
func Hole(reference string) string {
	return ast.Hole + hex.EncodeToString([]byte(reference)) + ast.Hole
}

// Holes returns the places of the holes in a text.
func Holes(text string) (holes []ast.Span) {
	for at := 0; ; {
		before, rest, _ := strings.Cut(text[at:], ast.Hole)
		inner, _, closed := strings.Cut(rest, ast.Hole)
		if !closed {
			return holes
		}
		start := at + len(before)
		at = start + len(inner) + 2*len(ast.Hole)
		holes = append(holes, ast.Span{Start: start, End: at})
	}
}

// IsHole reports whether text is one hole and nothing else, and so could stand for any SQL.
func IsHole(text string) bool {
	return strings.HasPrefix(text, ast.Hole) && strings.HasSuffix(text, ast.Hole) && strings.Count(text, ast.Hole) == 2
}

// Restore writes the holes of a text as the references that they stand for.
func Restore(text string) string {
	if !ast.HasHole(text) {
		return text
	}
	pieces := strings.Split(text, ast.Hole)
	for i := 1; i < len(pieces); i += 2 {
		if reference, err := hex.DecodeString(pieces[i]); err == nil {
			pieces[i] = "${" + string(reference) + "}"
		}
	}
	return strings.Join(pieces, "")
}

// Holed undoes [Restore], for text that was stored with its unset variables as they were written.
func Holed(text string) string {
	var out strings.Builder
	done := 0
	for at, ok := next(text, 0); ok; at, ok = next(text, done) {
		out.WriteString(text[done:at.Start] + Hole(text[at.Start+len("${"):at.End-len("}")]))
		done = at.End
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// Source returns the place in the text as written, and whether substitution made any of it.
func (t Text) Source(span ast.Span) (source ast.Span, substituted bool) {
	span = t.masked.Original(span)
	first := sort.Search(len(t.Edits), func(i int) bool { return t.Edits[i].To.End > span.Start })
	after := sort.Search(len(t.Edits), func(i int) bool { return t.Edits[i].To.Start >= span.End })
	source = ast.Span{Start: span.Start + t.shift(first), End: span.End + t.shift(after)}
	if first >= after {
		return ast.Span{Start: source.Start, End: max(source.Start, source.End)}, false
	}
	if edit := t.Edits[first]; edit.To.Start <= span.Start {
		source.Start = edit.From.Start
	}
	if edit := t.Edits[after-1]; edit.To.End >= span.End {
		source.End = edit.From.End
	}
	return source, true
}

// shift returns how far the first n edits moved what follows them.
func (t Text) shift(n int) int {
	if n == 0 {
		return 0
	}
	return t.Edits[n-1].From.End - t.Edits[n-1].To.End
}
