package model

import "sqlpath.example/sqlpath.git/path"

// ColumnLineage says what one column is made of.
type ColumnLineage struct {
	_    struct{}
	Name string
	// Target is the full name of a column that is written.
	Target path.Name
	// Sources stop at the first table or view. Origins go on through views and
	// SQL functions, to tables. Both are sorted by name.
	Sources, Origins []Source
	// Partial says that a relation whose columns are unknown may feed it too.
	Partial bool
}

// Source is a stored column that another is made of.
type Source struct {
	_      struct{}
	Column path.Name
}

// Construct is a part of SQL that takes columns.
type Construct string

// The constructs.
const (
	ColumnName   Construct = "name"
	CTEName      Construct = "cte"
	Ordinal      Construct = "ordinal"
	JoinKeys     Construct = "join-keys"
	WholeRow     Construct = "whole-row"
	ValueList    Construct = "value-list"
	QueryEnd     Construct = "result"
	WriteEnd     Construct = "write"
	RowSource    Construct = "row-source"
	CallResult   Construct = "call"
	StructFields Construct = "fields"
	NamedColumns Construct = "named-columns"
)

// Departure is how the two sides of a difference differ.
type Departure string

// The departures.
const (
	OtherDeclaration Departure = "other-declaration"
	OtherColumns     Departure = "other-columns"
	MoreColumns      Departure = "more-columns"
	OtherBody        Departure = "other-body"
)
