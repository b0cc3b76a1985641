package dialect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
)

// signature is a row of signatures.tsv, which explains the notation.
type signature struct {
	fixed, repeated, lambda []*catalog.Type
	result                  *catalog.Type
	onlyFor                 string
}

func readSignature(row string) (names string, s signature) {
	var params, result, lambda string
	cells(row, &names, &params, &result, &lambda, &s.onlyFor)
	fixed, repeated, _ := strings.Cut(strings.TrimSuffix(params, "}"), "{")
	s.fixed, s.repeated, s.lambda = readTypes(fixed), readTypes(repeated), readTypes(lambda)
	s.result, _ = readType(result)
	return names, s
}

// ResultType returns what a call gives for arguments of these types: for a generator, its row.
func (b *Builtin) ResultType(args []*catalog.Type) *catalog.Type {
	for _, s := range b.signatures {
		fitsFirst := len(args) > 0 && args[0] != nil && s.onlyFor == args[0].Name
		if s.onlyFor == "" || fitsFirst || s.onlyFor == strconv.Itoa(len(args)) {
			return s.match(args).fill(s.result)
		}
	}
	return b.Result
}

// LambdaTypes returns the types of a lambda's parameters, given those of the arguments before it.
func (b *Builtin) LambdaTypes(before []*catalog.Type) (params []*catalog.Type) {
	for _, s := range b.signatures {
		for _, pattern := range s.lambda {
			params = append(params, s.match(before).fill(pattern))
		}
	}
	return params
}

// letters holds what each capital letter of a signature stands for.
type letters ['Z' - 'A' + 1]struct {
	common *catalog.Type
	seen   bool
}

func (s *signature) match(args []*catalog.Type) (l letters) {
	for i, arg := range args {
		if i < len(s.fixed) {
			l.match(s.fixed[i], arg)
		} else if s.repeated != nil {
			l.match(s.repeated[(i-len(s.fixed))%len(s.repeated)], arg)
		}
	}
	return l
}

func isLetter(pattern *catalog.Type) bool { return len(pattern.Name) == 1 && pattern.Name != "_" }

func (l *letters) match(pattern, t *catalog.Type) {
	switch {
	case pattern == nil:
	case isLetter(pattern):
		letter := &l[pattern.Name[0]-'A']
		if letter.seen {
			t = CommonType(letter.common, t)
		}
		letter.common, letter.seen = t, true
	default:
		t = cmp.Or(t, noParts)
		l.match(pattern.Key, t.Key)
		l.match(pattern.Elem, t.Elem)
		for i, field := range pattern.Fields {
			l.match(field.Type, fieldType(t, i))
		}
	}
}

// fill returns a pattern with types in place of its letters.
func (l letters) fill(pattern *catalog.Type) *catalog.Type {
	if pattern == nil {
		return nil
	}
	if isLetter(pattern) {
		return l[pattern.Name[0]-'A'].common
	}
	t := &catalog.Type{Name: pattern.Name, TypeParams: pattern.TypeParams, Key: l.fill(pattern.Key), Elem: l.fill(pattern.Elem)}
	for _, field := range pattern.Fields {
		t.Fields = append(t.Fields, catalog.Column{Name: field.Name, Type: l.fill(field.Type)})
	}
	return t
}

// CommonType returns the type of two branches, where nil is unknown and [Void] gives way.
// Spark takes field names from the first. Beside an unknown branch, only a type's shape is certain.
func CommonType(a, b *catalog.Type) *catalog.Type { return commonTypes(nil).of(a, b) }

// commonTypes keeps types that share their parts from being merged again and again.
type commonTypes map[[2]*catalog.Type]*catalog.Type

// noParts stands in for an unknown type, all of whose parts are unknown.
var noParts = &catalog.Type{}

func (done commonTypes) of(a, b *catalog.Type) *catalog.Type {
	switch {
	case a == b || isVoid(b):
		return a
	case isVoid(a):
		return b
	case a == nil:
		return done.of(b, nil)
	case b != nil && (a.Name != b.Name || a.TypeParams != b.TypeParams):
		return nil
	case a.Name != "struct" && a.Name != "array" && a.Name != "map":
		return b
	case done == nil:
		done = commonTypes{}
	}
	pair, other := [2]*catalog.Type{a, b}, cmp.Or(b, noParts)
	if done[pair] == nil {
		common := &catalog.Type{Name: a.Name, Fields: slices.Clone(a.Fields), Key: done.of(a.Key, other.Key), Elem: done.of(a.Elem, other.Elem)}
		for i, field := range a.Fields {
			common.Fields[i].Type = done.of(field.Type, fieldType(other, i))
		}
		done[pair] = common
	}
	return done[pair]
}

func isVoid(t *catalog.Type) bool { return t != nil && t.Name == Void.Name }

func fieldType(t *catalog.Type, i int) *catalog.Type {
	if i >= len(t.Fields) {
		return nil
	}
	return t.Fields[i].Type
}
