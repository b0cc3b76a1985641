package budget

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
)

// Nested is a type whose UnmarshalJSON decodes an object into another type.
// Without this method, such a type is taken to keep no more than its text.
type Nested interface {
	json.Unmarshaler
	// DecodedAs returns that other type.
	DecodedAs() reflect.Type
}

// shape is what a Go type costs when JSON is decoded into it.
type shape struct {
	// size is its own; pointee is that of what it points to.
	size, pointee int
	// element is a slice's, and entry a map's value.
	element, entry *shape
	fields         []field
	isRaw, rereads bool
}

type field struct {
	name  []byte
	shape *shape
}

func (s *shape) field(name []byte) *shape {
	for _, f := range s.fields {
		if bytes.EqualFold(f.name, name) {
			return f.shape
		}
	}
	return nil
}

var knownShapes sync.Map // from reflect.Type to *shape

// shapeOf returns the shape of what a pointer type points to, or nil for no type.
func shapeOf(pointer reflect.Type) *shape {
	if pointer == nil || pointer.Kind() != reflect.Pointer {
		return nil
	}
	known, isKnown := knownShapes.Load(pointer)
	if !isKnown {
		known, _ = knownShapes.LoadOrStore(pointer, shapes{}.of(pointer.Elem()))
	}
	return known.(*shape)
}

// shapes holds those being made, since a type may contain itself.
type shapes map[reflect.Type]*shape

func (made shapes) of(t reflect.Type) *shape {
	if made[t] != nil {
		return made[t]
	}
	s := &shape{size: int(t.Size())}
	made[t] = s
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
		s.pointee += int(t.Size())
	}
	switch custom := reflect.New(t).Interface().(type) {
	case Nested:
		s.rereads = true
		s.fields = made.fieldsOf(custom.DecodedAs())
		return s
	case json.Unmarshaler:
		s.isRaw = true
		return s
	}
	switch t.Kind() {
	case reflect.Slice:
		s.element = made.of(t.Elem())
	case reflect.Map:
		s.entry = made.of(t.Elem())
	case reflect.Struct:
		s.fields = made.fieldsOf(t)
	case reflect.Interface:
		s.element, s.entry, s.pointee = s, s, sliceSize
	}
	return s
}

// fieldsOf puts a struct's own fields before those that it embeds, which they hide.
func (made shapes) fieldsOf(t reflect.Type) []field {
	var own, embedded []field
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Anonymous && name == "" && f.Type.Kind() == reflect.Struct:
			embedded = append(embedded, made.fieldsOf(f.Type)...)
		case f.IsExported():
			own = append(own, field{[]byte(cmp.Or(name, f.Name)), made.of(f.Type)})
		}
	}
	return append(own, embedded...)
}
