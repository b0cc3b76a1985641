package model

import "sqlpath.example/sqlpath.git/path"

// Sight is what could stand at a cursor.
type Sight struct {
	_ struct{}
	// Kind and Role are those that a binding there would have.
	Kind Kind
	Role Role
	// IsExpression says of a Column that any expression could stand there.
	IsExpression bool
	// Qualifier holds the parts of the name that come before the cursor.
	Qualifier path.Name
	// Names are those that no catalog lists, such as columns, fields, aliases, CTEs and variables. They may repeat.
	Names []Visible
}

// Visible is one part of a name, and what it is. The alias of a relation is a Table.
type Visible struct {
	_    struct{}
	Kind Kind
	Name string
}
