package state

import (
	"iter"

	"github.com/benbjohnson/immutable"
)

// Table is an immutable map from names. The zero Table is empty.
type Table[V any] struct {
	entries *immutable.Map[string, V]
}

// Get returns the value under a key.
func (t Table[V]) Get(key string) (value V, ok bool) {
	if t.entries == nil {
		return value, false
	}
	return t.entries.Get(key)
}

// With returns the table with one key set.
func (t Table[V]) With(key string, value V) Table[V] {
	if t.entries == nil {
		t.entries = immutable.NewMap[string, V](nil)
	}
	return Table[V]{t.entries.Set(key, value)}
}

// Without returns the table less one key.
func (t Table[V]) Without(key string) Table[V] {
	if t.entries == nil {
		return t
	}
	return Table[V]{t.entries.Delete(key)}
}

// Len returns the number of keys.
func (t Table[V]) Len() int {
	if t.entries == nil {
		return 0
	}
	return t.entries.Len()
}

// All visits the table in no particular order.
func (t Table[V]) All() iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		if t.entries == nil {
			return
		}
		for it := t.entries.Iterator(); !it.Done(); {
			if key, value, _ := it.Next(); !yield(key, value) {
				return
			}
		}
	}
}
