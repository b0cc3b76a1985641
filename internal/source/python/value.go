package python

import (
	"regexp"
	"sync"

	"sqlpath.example/sqlpath.git/internal/source"
)

// evaluator works out what can be known of a Python string without running
// anything. Its results are nil where the start of the string is unknown.
type evaluator struct {
	code *source.Text
	// variable returns a variable's value, or nil.
	variable func(name string) *source.Text
}

func finish(b *source.Builder) *source.Text {
	return b.Text(source.Refusing("\\'\"{}%\r\n", "a Python string"))
}

func (e evaluator) expression(ts tokens) *source.Text {
	if len(ts) == 0 || ts.index("if", "or", "and", "for", "lambda", ",") >= 0 {
		return nil
	}
	terms := ts.split("+")
	return e.concatenate(e.term(terms[0]), terms[1:])
}

// concatenate leaves variables after the first term as holes, like an f-string's:
// they are mostly names, which other code uses and which must not be rewritten.
func (e evaluator) concatenate(first *source.Text, rest []tokens) *source.Text {
	if first == nil || len(rest) == 0 {
		return first
	}
	e.variable = func(string) *source.Text { return nil }
	b := e.code.Derive(first.Origin)
	b.Splice(first, 0, len(first.Content))
	for _, term := range rest {
		if len(term) == 0 {
			return nil
		}
		if value := e.expression(term); value != nil {
			b.Splice(value, 0, len(value.Content))
		} else {
			addHole(b, e.code.Content[term[0].start:term.end()], term[0].start, term.end())
		}
	}
	return finish(b)
}

func (e evaluator) term(ts tokens) *source.Text {
	if i := ts.index("%"); i >= 0 {
		return e.fill(e.term(ts[:i]), percentField())
	}
	value, ts := e.atom(ts)
	for formatted := false; value != nil && len(ts) > 0; ts = ts[2+ts[2].width:] {
		if ts.word(0) != "." || ts.word(2) != "(" {
			return nil
		}
		switch method := ts[1].s; {
		case (method == "format" || method == "format_map") && !formatted:
			value, formatted = e.fill(value, braceField()), true
		case method != "strip" && method != "lstrip" && method != "rstrip":
			return nil
		}
	}
	return value
}

// atom returns the value that the tokens start with, and the tokens after it.
func (e evaluator) atom(ts tokens) (*source.Text, tokens) {
	if (ts.word(0) == "textwrap" || ts.word(0) == "inspect") && ts.word(1) == "." {
		ts = ts[2:]
	}
	if (ts.word(0) == "dedent" || ts.word(0) == "cleandoc") && ts.word(1) == "(" {
		ts = ts[1:]
	}
	switch {
	case len(ts) == 0:
		return nil, nil
	case ts[0].s == "(":
		inside := ts.inside(0)
		if inside.word(len(inside)-1) == "," { // dedent("...",)
			inside = inside[:len(inside)-1]
		}
		return e.expression(inside), ts[ts[0].width:]
	case ts[0].kind == wordToken:
		return e.variable(ts[0].s), ts[1:]
	case ts[0].kind != stringToken:
		return nil, nil
	}
	b := e.code.Derive(ts[0].start)
	for ; len(ts) > 0 && ts[0].kind == stringToken; ts = ts[1:] {
		if !addLiteral(b, e.code.Content, ts[0]) {
			return nil, nil
		}
	}
	return finish(b), ts
}

// Each pattern matches a doubled character, or a field with its name in group 1.
var (
	braceField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{|\}\}|\{([^{}]*)(?:\{[^{}]*\}[^{}]*)*\}`)
	})
	percentField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`%%|%(?:\(([^()]*)\))?[-+ #0-9.*]*[a-zA-Z]`)
	})
)

// fill turns a template's fields into holes.
func (e evaluator) fill(template *source.Text, field *regexp.Regexp) *source.Text {
	if template == nil {
		return nil
	}
	b, done := e.code.Derive(template.Origin), 0
	// The braces of a hole are not the template's.
	for _, match := range field.FindAllStringSubmatchIndex(template.WithoutHoles(), -1) {
		start, end := match[0], match[1]
		b.Splice(template, done, start)
		from, to := template.StartInParent(start), template.EndInParent(end)
		switch written := template.Content[start:end]; {
		case written == "{{" || written == "}}" || written == "%%":
			b.Unescaped(written[:1], from, to)
		case match[2] >= 0:
			addHole(b, template.Content[match[2]:match[3]], from, to)
		default:
			addHole(b, "", from, to)
		}
		done = end
	}
	b.Splice(template, done, len(template.Content))
	return finish(b)
}
