package connect

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// mistyped is a class that is neither a type nor, by its looks, a plugin.
type mistyped struct{ class, hint string }

func (m mistyped) Error() string { return unopenable("the class "+m.class).Error() + "; " + m.hint }

func (mistyped) Is(target error) bool {
	return target == catalog.ErrUnknown || target == props.ErrMistypedClass
}

// lacksConnector reports whether nothing opens a class, whatever its properties are.
func (c *Catalogs) lacksConnector(class string) bool {
	known := typeOf(class)
	return c.connectors[class] == nil && (known == "" || known == uncheckedType)
}

// unknownClass tells a slip of the fingers from a plugin that sqlpath does not know, whose class has a package.
func (c *Catalogs) unknownClass(class string) error {
	if meant := c.nearestClass(class); meant != "" {
		return mistyped{class, "did you mean " + meant + "?"}
	}
	if !strings.Contains(class, ".") {
		return mistyped{class, "the types are " + c.typeNames() + `, and "unchecked" for any other catalog`}
	}
	return unopenable("the class " + class)
}

// nearestClass returns the known name that a class is a slip away from, or "".
func (c *Catalogs) nearestClass(class string) (nearest string) {
	names := slices.Sorted(maps.Keys(c.connectors))
	for _, known := range knownTypes {
		names = append(names, known.names()...)
	}
	least := maxEdits + 1
	for _, name := range names {
		given, meant := strings.ToLower(class), strings.ToLower(name)
		edits := levenshtein.ComputeDistance(given, meant)
		if edits < least && (edits <= len(meant)/lettersPerEdit || haveSameLetters(given, meant)) {
			nearest, least = name, edits
		}
	}
	return nearest
}

// In a short name, one other letter makes another product, as in mssql and mysql. Two swapped letters do not.
const maxEdits, lettersPerEdit = 2, 6

func haveSameLetters(one, other string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(one))), slices.Sorted(slices.Values([]byte(other))))
}
