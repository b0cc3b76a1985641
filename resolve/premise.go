package resolve

import (
	"errors"
	"fmt"
	"slices"

	"sqlpath.example/sqlpath.git/resolve/internal/handover"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// Premise is something that a caller knows of a stored object, and that no catalog shows.
type Premise = model.Premise

// The premises.
const (
	Gone     = model.Gone     // it was dropped, even if nothing describes its schema
	Pending  = model.Pending  // a later statement creates it, and until then a use is [NotCreated]
	Pinned   = model.Pinned   // it stays as the session has it now, or stays absent, whatever DDL follows
	Unplaced = model.Unplaced // its schema holds an unset variable, so a namesake may have its columns
)

// WithPremise takes a premise for true of some objects. Only [Unplaced] reads more of them than kind and name.
func WithPremise(premise Premise, definitions ...Definition) Option {
	return func(c *setup) error {
		if !slices.Contains([]Premise{Gone, Pending, Pinned, Unplaced}, premise) {
			return fmt.Errorf("resolve: unknown premise %q", premise)
		}
		in := handover.In()
		for _, d := range definitions {
			if d.Catalog == "" || d.Object == nil || len(d.Object.Name) == 0 {
				return errors.New("resolve: a premise needs a catalog and a named object")
			}
			c.state.Assume(premise, in.Definition(d))
		}
		return nil
	}
}
