package plan

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/connector/all"
	"sqlpath.example/sqlpath.git/internal/spelling"
)

// ErrMistypedClass says that a catalog's class is a slip away from a known one, or is no type and has no package.
var ErrMistypedClass = errors.New("the class is mistyped")

// mistyped is a class that is neither a type nor, by its looks, a plugin.
type mistyped struct{ class, hint string }

func (m mistyped) Error() string {
	return connector.Unopenable("the class "+m.class).Error() + "; " + m.hint
}

func (mistyped) Is(target error) bool {
	return target == catalog.ErrUnknown || target == ErrMistypedClass
}

// unknownClass tells a slip of the fingers from a plugin that sqlpath does not know, whose class has a package.
func (p *Plan) unknownClass(class string) error {
	if meant := p.nearestClass(class); meant != "" {
		return mistyped{class, "did you mean " + meant + "?"}
	}
	if !strings.Contains(class, ".") {
		return mistyped{class, "the types are " + p.TypeNames() + `, and "unchecked" for any other catalog`}
	}
	return connector.Unopenable("the class " + class)
}

// nearestClass returns the known name that a class is a slip away from, or "".
func (p *Plan) nearestClass(class string) string {
	names := slices.Sorted(maps.Keys(p.Connectors))
	for _, known := range all.Descriptors {
		names = append(names, known.Names()...)
	}
	known := spelling.Index(names)
	for edits := range maxEdits + 1 {
		for _, name := range known.Within(class, edits) {
			if edits <= len(name)/lettersPerEdit || haveSameLetters(strings.ToLower(class), strings.ToLower(name)) {
				return name
			}
		}
	}
	return ""
}

// In a short name, one other letter makes another product, as in mssql and mysql. Two swapped letters do not.
const maxEdits, lettersPerEdit = 2, 6

func haveSameLetters(one, other string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(one))), slices.Sorted(slices.Values([]byte(other))))
}
