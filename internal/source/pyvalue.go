package source

import (
	"regexp"
	"strings"
	"sync"
)

// evaluator works out what can be known of a Python string without running
// anything. Its results are nil where the start of the string is unknown.
type evaluator struct {
	code *text
	// variable returns a variable's value, or nil.
	variable func(name string) *text
}

func (e evaluator) builder(at int) *builder {
	return &builder{parent: e.code, origin: at}
}

func finish(b *builder) *text {
	return b.text(refusing("\\'\"{}%\r\n", "a Python string"))
}

func (e evaluator) expression(ts tokens) *text {
	if len(ts) == 0 || ts.index("if", "or", "and", "for", "lambda", ",") >= 0 {
		return nil
	}
	terms := ts.split("+")
	return e.concatenate(e.term(terms[0]), terms[1:])
}

// concatenate leaves variables after the first term as holes, like an f-string's:
// they are mostly names, which other code uses and which must not be rewritten.
func (e evaluator) concatenate(first *text, rest []tokens) *text {
	if first == nil || len(rest) == 0 {
		return first
	}
	e.variable = func(string) *text { return nil }
	b := e.builder(first.origin)
	b.splice(first, 0, len(first.s))
	for _, term := range rest {
		if len(term) == 0 {
			return nil
		}
		if value := e.expression(term); value != nil {
			b.splice(value, 0, len(value.s))
		} else {
			b.addHole(e.code.s[term[0].start:term.end()], term[0].start, term.end())
		}
	}
	return finish(b)
}

func (e evaluator) term(ts tokens) *text {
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
func (e evaluator) atom(ts tokens) (*text, tokens) {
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
	b := e.builder(ts[0].start)
	for ; len(ts) > 0 && ts[0].kind == stringToken; ts = ts[1:] {
		if !b.addLiteral(ts[0]) {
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
func (e evaluator) fill(template *text, field *regexp.Regexp) *text {
	if template == nil {
		return nil
	}
	b, done := e.builder(template.origin), 0
	for _, match := range field.FindAllStringSubmatchIndex(template.withoutHoles(), -1) {
		start, end := match[0], match[1]
		b.splice(template, done, start)
		from, to := template.startInParent(start), template.endInParent(end)
		switch written := template.s[start:end]; {
		case written == "{{" || written == "}}" || written == "%%":
			b.add(escaped, written[:1], from, to)
		case match[2] >= 0:
			b.addHole(template.s[match[2]:match[3]], from, to)
		default:
			b.addHole("", from, to)
		}
		done = end
	}
	b.splice(template, done, len(template.s))
	return finish(b)
}

// withoutHoles blanks the holes, whose braces are not the template's.
func (t *text) withoutHoles() string {
	var out strings.Builder
	for i, p := range t.pieces {
		if content := t.s[p.at:t.pieceEnd(i)]; p.kind == hole {
			out.WriteString(strings.Repeat("_", len(content)))
		} else {
			out.WriteString(content)
		}
	}
	return out.String()
}

func (t *text) hasHole() bool {
	return t.withoutHoles() != t.s
}
