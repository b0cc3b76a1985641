package shell

import (
	"errors"
	"regexp"
	"slices"
)

// pattern matches dotted names as psql does: * is any text, ? is any one character, and case is ignored.
// Within backticks or double quotes, those two and the dot stand for themselves.
type pattern []partPattern

// partPattern matches one part of a name.
type partPattern struct {
	*regexp.Regexp
	// literal is the one name that it matches, or empty if it has a wildcard.
	literal string
}

// parsePattern takes an empty text, or an empty part, for *.
func parsePattern(text string) (pattern, error) {
	var parsed pattern
	var quote rune
	var part partBuilder
	for runes := []rune(text); len(runes) > 0; runes = runes[1:] {
		switch r := runes[0]; {
		case quote != 0 && r == quote && len(runes) > 1 && runes[1] == quote:
			part.add(r)
			runes = runes[1:]
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			part.add(r)
		case r == '`', r == '"':
			quote = r
		case r == '*':
			part.addWildcard(".*")
		case r == '?':
			part.addWildcard(".")
		case r == '.':
			parsed, part = append(parsed, part.build()), partBuilder{}
		case r == ' ', r == '\t':
			return nil, errors.New("give one pattern, with backticks around a name that holds a space")
		default:
			part.add(r)
		}
	}
	if quote != 0 {
		return nil, errors.New("the pattern has a quote that is never closed")
	}
	parsed = append(parsed, part.build())
	if slices.ContainsFunc(parsed, func(p partPattern) bool { return p.Regexp == nil }) {
		return nil, errors.New("the pattern is too long")
	}
	return parsed, nil
}

func (p pattern) hasWildcard() bool {
	return slices.ContainsFunc(p, func(part partPattern) bool { return part.literal == "" })
}

// cut returns the pattern of the schema, which may be empty, and that of the object.
func (p pattern) cut() (schema pattern, object partPattern) { return p[:len(p)-1], p[len(p)-1] }

type partBuilder struct {
	expression, literal []byte
	isWild              bool
}

func (b *partBuilder) add(r rune) {
	b.expression = append(b.expression, regexp.QuoteMeta(string(r))...)
	b.literal = append(b.literal, string(r)...)
}

func (b *partBuilder) addWildcard(expression string) {
	b.expression, b.isWild = append(b.expression, expression...), true
}

func (b *partBuilder) build() (part partPattern) {
	if len(b.expression) == 0 {
		b.addWildcard(".*")
	}
	part.Regexp, _ = regexp.Compile("(?is)^" + string(b.expression) + "$")
	if !b.isWild {
		part.literal = string(b.literal)
	}
	return part
}
