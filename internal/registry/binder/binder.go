// Package binder keeps a query engine in step with a registry. It is the only
// code that issues catalog DDL, and it does nothing unless it is called.
package binder

import (
	"context"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// Binder is one engine. After a [*Refusal] the engine has answered; after any
// other error a statement may or may not have run.
type Binder interface {
	// Observe lists the engine's catalogs, with the versions of those named.
	Observe(ctx context.Context, versionsOf []string) (*registry.Observation, error)
	// Create never replaces a catalog, and never sends a secret.
	Create(ctx context.Context, e registry.Entry) error
	// Drop succeeds if there is no such catalog.
	Drop(ctx context.Context, name string) error
	// Statements returns what Drop and Create send for an action, in order.
	Statements(action Action, e registry.Entry) []string
}

// Refusal is a step that failed, although the engine and the registry work.
type Refusal struct {
	Message string
	// Taken says that the engine already has a catalog of that name.
	Taken bool
}

func (r *Refusal) Error() string { return r.Message }

// newClaim records that an entry is about to be sent.
func newClaim(e registry.Entry) *registry.Claim {
	claim := &registry.Claim{Stage: registry.Sent, Connector: e.Connector, Version: e.Version()}
	// When Trino restarts it reads the catalog back from a file, and trims the values.
	trimmed := e.EngineProperties()
	for key, value := range trimmed {
		trimmed[key] = strings.TrimFunc(value, func(r rune) bool { return r <= ' ' })
	}
	addAlias(claim, registry.Hash(e.Name, e.Connector, trimmed))
	return claim
}

func addAlias(claim *registry.Claim, version string) {
	if version != "" && !hasVersion(claim, version) {
		claim.Aliases = append(claim.Aliases, version)
	}
}

func hasVersion(claim *registry.Claim, version string) bool {
	return version == claim.Version || slices.Contains(claim.Aliases, version)
}

// owns reports whether a catalog in the engine is the one that a claim made.
// Without a version to go by, it takes the engine's word that the statement ran.
func owns(claim *registry.Claim, seen registry.Sighting) bool {
	switch {
	case claim == nil || claim.Connector != seen.Connector:
		return false
	case seen.Version == "":
		return claim.Stage != registry.Sent
	}
	return hasVersion(claim, seen.Version)
}

// knownNames returns the names that the registry has a say about, sorted.
func knownNames(state *registry.State) []string {
	names := slices.Collect(maps.Keys(state.Entries))
	names = slices.AppendSeq(names, maps.Keys(state.Corrupt))
	names = slices.AppendSeq(names, maps.Keys(state.Ledger.Bindings))
	slices.Sort(names)
	return slices.Compact(names)
}
