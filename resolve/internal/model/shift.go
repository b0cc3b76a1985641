package model

import (
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Shift is a change that a statement sets out to make in how later names are found.
type Shift struct {
	_  struct{}
	Of Aspect
	// Kind and Home are those of an object.
	Kind Kind
	Home Home
	// Name is the new catalog or schema, a variable's name, or an object's full name. It is nil
	// if it is not known, and has one part for a stored object whose schema is not.
	Name path.Name
	// Drops says that the object goes away.
	Drops bool
	// Computed says that a variable or an expression gives it.
	Computed bool
	// Guarded says that a handler lets the script go on if it fails.
	Guarded bool
	// Span places the statement that makes it.
	Span sqlerr.Span
}

// Aspect is a part of a session that decides what names mean.
type Aspect string

// The aspects.
const (
	CurrentCatalog Aspect = "catalog"
	CurrentSchema  Aspect = "schema"
	SearchOrder    Aspect = "order"
	Existence      Aspect = "existence"
	VariableValue  Aspect = "value"
	AnyAspect      Aspect = "any"
)

// Block is a part of a script that does not simply run once, where it stands.
type Block struct {
	_    struct{}
	Runs Timing
	Span sqlerr.Span
}

// Timing says when a block runs.
type Timing string

// The timings.
const (
	Perhaps    Timing = "perhaps"
	Repeatedly Timing = "repeatedly"
	Later      Timing = "later"
)
