package audit

import (
	"reflect"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/resolve"
)

// World is the stored objects that the audited files define.
type World struct {
	units []*Unit
	// Objects holds each as the files that do not define it see it.
	Objects []Definition
	// hiddenFrom holds, for each object, the unit that brings it into being and so must not find it there.
	hiddenFrom []int
	// earlier holds, for a unit that alters objects, what they were before it did.
	earlier map[int][]resolve.Definition
}

const nobody = -1

// version is one unit's definition of an object.
type version struct {
	Definition
	unit int
}

func newWorld(units []*Unit, surveys []survey) *World {
	w := &World{units: units, earlier: map[int][]resolve.Definition{}}
	var keys []objectKey
	versions := map[objectKey][]version{}
	for i, s := range surveys {
		for _, d := range s.defines {
			if versions[d.key] == nil {
				keys = append(keys, d.key)
			}
			versions[d.key] = append(versions[d.key], version{d.Definition, i})
		}
	}
	for _, key := range keys {
		w.add(versions[key])
	}
	return w
}

// add takes the units that create an object first, wherever they sort, and then
// those that alter it, each of which sees the work of those before it.
func (w *World) add(versions []version) {
	var object *Definition
	owner := nobody
	for _, v := range versions {
		switch {
		case !v.created:
		case object == nil:
			object, owner = &v.Definition, v.unit
		default:
			object.Object, owner = agreed(object.Object, v.Object), nobody
		}
	}
	for _, v := range versions {
		if v.created {
			continue
		}
		if object == nil {
			owner = v.unit
		} else {
			w.earlier[v.unit] = append(w.earlier[v.unit], object.Definition)
		}
		object = &v.Definition
	}
	w.Objects, w.hiddenFrom = append(w.Objects, *object), append(w.hiddenFrom, owner)
}

// agreed keeps what two files that create one object agree on. Either may be
// the one that is deployed, so the rest cannot be known.
func agreed(a, b *catalog.Object) *catalog.Object {
	both := *a
	if !slices.EqualFunc(a.Columns, b.Columns, sameColumn) || a.Kind != b.Kind {
		both.Columns, both.PartitionColumns = nil, nil
	}
	if !reflect.DeepEqual(a.Signature, b.Signature) {
		both.Signature = nil
	}
	if !reflect.DeepEqual(a.Body, b.Body) {
		both.Body = nil
	}
	return &both
}

func sameColumn(a, b catalog.Column) bool {
	return strings.EqualFold(a.Name, b.Name) && (a.Type == b.Type || isFlat(a.Type) && isFlat(b.Type) || a.Type.String() == b.Type.String())
}

func isFlat(t *catalog.Type) bool { return t != nil && t.Fields == nil && t.Elem == nil }

// Equal reports whether both worlds hold the same objects.
func (w *World) Equal(other *World) bool { return reflect.DeepEqual(w.Objects, other.Objects) }

// Whole returns a session with every object.
func (w *World) Whole(start *resolve.Session) (*resolve.Session, error) {
	all := make([]resolve.Definition, len(w.Objects))
	for i, d := range w.Objects {
		all[i] = d.Definition
	}
	return start.With(resolve.WithDefinitions(all...))
}
