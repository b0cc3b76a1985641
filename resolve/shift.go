package resolve

import (
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/resolve/internal/exec"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// Shift is a change that a statement sets out to make in how later names are found, whether or not it
// succeeds. It is Of one aspect, and has the new Name if that is known. For an object it has a Kind and a
// Home, and says whether it Drops it. It says whether it is Computed, and Guarded by a handler.
// Its Span places the statement that makes it.
type Shift = model.Shift

// Aspect is a part of a session that decides what names mean.
type Aspect = model.Aspect

// The aspects. More may be added.
const (
	CurrentCatalog = model.CurrentCatalog
	CurrentSchema  = model.CurrentSchema
	SearchOrder    = model.SearchOrder   // the path, or a setting that orders or compares names
	Existence      = model.Existence     // of one object
	VariableValue  = model.VariableValue // of a ${variable} or a session variable
	AnyAspect      = model.AnyAspect     // the statement could not be read, and may change anything
)

// Block is the Span of a script that does not simply run once, and when it Runs.
type Block = model.Block

// Timing says when a block runs.
type Timing = model.Timing

// The timings.
const (
	Perhaps    = model.Perhaps    // a branch, or a block that may be left early
	Repeatedly = model.Repeatedly // a loop
	Later      = model.Later      // a handler: at any time after it is declared, or never
)

func (c *converter) shifts(found []exec.Shift) (shifts []Shift) {
	for _, f := range found {
		shift := f.Shift
		_, substituted := c.span(f.Source)
		shift.Name, shift.Computed = c.copy.Name(shift.Name), shift.Computed || substituted
		shift.Span, _ = c.span(f.Statement)
		shifts = append(shifts, shift)
	}
	return shifts
}

func (c *converter) blocks(found []Block) []Block {
	for i, block := range found {
		found[i].Span, _ = c.span(ast.Span{Start: block.Span.Start, End: block.Span.End})
	}
	return found
}
