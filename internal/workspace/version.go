package workspace

import (
	"context"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// isNewVersion tells a new version of the init files, which creates again what they create, from a migration.
func isNewVersion(ctx context.Context, old []string, before *Start, added []string, s *Sides) bool {
	if len(old) == 0 || len(added) == 0 {
		return false
	}
	probe := &recreation{existing: map[string]bool{}}
	for _, d := range before.defined {
		probe.existing[NameKey(FullName(d.Definition))] = true
	}
	runner := Runner{Session: before.Session.Clone(), Output: probe, isOneSession: true}
	_ = runner.Paths(ctx, added...) // they are run again in earnest, and fail then
	if probe.found == nil {
		s.note("--to-init runs after the init files")
		return false
	}
	s.note("--to-init takes the place of the init files, since it creates " + probe.found.String() + " again")
	return true
}

// recreation finds the first object that is created although the init files create it.
type recreation struct {
	existing  map[string]bool
	hasSchema bool
	found     path.Name
}

var creations = []resolve.StatementKind{
	resolve.CreateSchema, resolve.CreateTable, resolve.CreateView, resolve.CreateFunction, resolve.CreateProcedure,
}

func (r *recreation) Statement(s *Statement) {
	for _, b := range s.Result.Bindings {
		if b.Role == resolve.Drop && b.Kind != resolve.Schema {
			delete(r.existing, NameKey(b.Target))
		}
	}
	if r.found != nil || s.Result.Effects.MustExist || !slices.Contains(creations, s.Result.Kind) {
		return
	}
	for _, d := range s.Result.Defined {
		// A migration may make sure of its schema, or replace a view or function. What does both is a new version.
		switch effects := s.Result.Effects; {
		case !r.existing[NameKey(FullName(d))]:
		case d.Object.Kind == catalog.Namespace && effects.OnlyIfAbsent:
			r.hasSchema = true
		case r.hasSchema || !effects.Replaces:
			r.found = FullName(d)
		case d.Object.Kind == catalog.Table && !r.existing[NameKey(FullName(d).Parent())]: // or else it needs their schema
			r.found = FullName(d)
		}
	}
}

func (*recreation) Diagnostic(diag.Diagnostic) {}
