package model

import "sqlpath.example/sqlpath.git/path"

// Premise is something that a caller knows of a stored object, and that no catalog shows.
type Premise string

// The premises.
const (
	Gone     Premise = "gone"
	Pending  Premise = "pending"
	Pinned   Premise = "pinned"
	Unplaced Premise = "unplaced"
)

// Edit is what a statement does to a stored object that cannot be told by a new [Definition].
type Edit struct {
	_    struct{}
	Kind Kind
	// Name is the object's full name.
	Name path.Name
	// Column is empty if the edit is of the whole object.
	Column string
	// Drops says that the object or column no longer goes by that name.
	Drops bool
}
