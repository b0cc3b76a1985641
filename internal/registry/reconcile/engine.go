// Package reconcile keeps a query engine in step with a registry. It is the only
// code that issues catalog DDL, and it does nothing unless it is called.
package reconcile

import (
	"context"
	"errors"
	"maps"
	"slices"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// Engine is one engine. After a [*StepError] the engine has answered; after any
// other error a statement may or may not have run.
type Engine interface {
	// Observe lists the engine's catalogs, with the versions of those named.
	Observe(ctx context.Context, versionsOf []string) (*registry.Observation, error)
	// Inspect looks at one catalog, at a cost that does not grow with their number.
	// It returns nil if there is none. expected has the claims that it may be from.
	Inspect(ctx context.Context, name string, expected registry.Binding) (*registry.Sighting, error)
	// Create never replaces a catalog, and never sends a secret.
	Create(ctx context.Context, e registry.Entry) error
	// Drop succeeds if there is no such catalog.
	Drop(ctx context.Context, name string) error
	// Statements returns what Drop and Create send for an action, in order.
	Statements(action Action, e registry.Entry) []string
}

// StepError is a step that failed, although the engine and the registry work.
type StepError struct {
	Message string
	// Taken says that the engine already has a catalog of that name.
	Taken bool
}

func (r *StepError) Error() string { return r.Message }

// asStepError returns nil for any other error.
func asStepError(err error) *StepError {
	refusal, _ := errors.AsType[*StepError](err)
	return refusal
}

// isLost reports whether an error leaves it open what became of a statement.
func isLost(err error) bool { return err != nil && asStepError(err) == nil }

// knownNames returns the names that the registry has a say about, sorted.
func knownNames(state *registry.State) []string {
	names := slices.Collect(maps.Keys(state.Entries))
	names = slices.AppendSeq(names, maps.Keys(state.Corrupt))
	names = slices.AppendSeq(names, maps.Keys(state.Ledger.Bindings))
	slices.Sort(names)
	return slices.Compact(names)
}
