package workspace

import (
	"context"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/resolve"
)

// newInitFiles tells a new version of the init files, which creates again what they create, from a migration.
func newInitFiles(ctx context.Context, old []string, before *Start, added []string, s *Sides) []string {
	if len(old) == 0 || len(added) == 0 {
		return slices.Concat(old, added)
	}
	probe := &recreation{existing: map[string]bool{}}
	for _, d := range before.defined {
		probe.existing[strings.ToLower(FullName(d.Definition))] = true
	}
	runner := Runner{Session: before.Session.Clone(), Output: probe}
	_ = runner.Paths(ctx, added...) // they are run again in earnest, and fail then
	if probe.found == "" {
		s.note("--to-init runs after the init files")
		return slices.Concat(old, added)
	}
	s.note("--to-init takes the place of the init files, since it creates " + probe.found + " again")
	return added
}

// recreation finds the first object that is created although the init files create it.
type recreation struct {
	existing  map[string]bool
	hasSchema bool
	found     string
}

func (r *recreation) Statement(s *Statement) {
	for _, b := range s.Result.Bindings {
		if b.Role == resolve.Drop {
			delete(r.existing, strings.ToLower(b.Target.String()))
		}
	}
	start := strings.ToUpper(phrase.OneLine(s.Text, 30))
	for _, d := range s.Result.Defined {
		name := FullName(d)
		if r.found != "" || Keyword(s.Text) != "CREATE" || !r.existing[strings.ToLower(name)] {
			continue
		}
		// A migration may make sure of its schema, or replace a view or function. What does both is a new version.
		switch {
		case d.Object.Kind == catalog.Namespace && strings.Contains(start, "IF NOT EXISTS"):
			r.hasSchema = true
		case r.hasSchema || d.Object.Kind == catalog.Table || !strings.HasPrefix(start, "CREATE OR REPLACE"):
			r.found = name
		}
	}
}

func (*recreation) Diagnostic(diag.Diagnostic) {}
