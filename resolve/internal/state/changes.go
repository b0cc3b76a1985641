package state

import (
	"strings"

	"sqlpath.example/sqlpath.git/path"
)

// Change is a change to the catalogs, and through previous all those before it.
// States that part ways share the changes that they had in common.
type Change struct {
	// key is the [ObjectKey] of the object that changed, or AnyObject.
	key      string
	number   int
	previous *Change
}

// AnyObject is the key of a change to a schema or a catalog, which can alter any answer.
const AnyObject = ""

// ObjectKey is the same for all the names that could mean one stored object.
func ObjectKey(fullName path.Name) string { return strings.ToLower(strings.Join(fullName, ".")) }

// TrackChanges starts a new history, which [State.LastChange] follows from now on.
func (s *State) TrackChanges() { s.LastChange = &Change{} }

func (s *State) noteChange(key string) {
	if last := s.LastChange; last != nil {
		s.LastChange = &Change{key: key, number: last.number + 1, previous: last}
	}
}

// Differs reports whether any key that matters has changed between two moments of one history.
func (c *Change) Differs(other *Change, matters func(key string) bool) bool {
	for c != other {
		if c.number < other.number {
			c, other = other, c
		}
		if c.key == AnyObject || matters(c.key) {
			return true
		}
		c = c.previous
	}
	return false
}
