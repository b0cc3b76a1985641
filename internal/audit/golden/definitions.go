package golden

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// definitionsName starts the name of the golden file that has the views and functions of a job's init files.
const definitionsName = "_init_"

func (f *Folder) ofDefinitions(job int) string {
	name := definitionsName
	if job > 0 {
		name += "job" + strconv.Itoa(job)
	}
	return filepath.Join(f.Name, name+extension)
}

func (f *Folder) holdsDefinitions(golden string) bool {
	return strings.HasPrefix(golden, filepath.Join(f.Name, definitionsName)) && filepath.Ext(f.sources[golden]) == ""
}

// definitions holds the bodies that the init files define against their record, whether or not a file uses them.
// Those files describe a catalog, where objects come and go, so only a name that is on both sides can differ.
func (b *batch) definitions(ctx context.Context, w *workspace.Workspace) {
	if len(b.run.sides.Deployed) == 0 {
		return
	}
	for job, session := range b.run.sides.Before {
		now := b.inspect(ctx, session)
		was, _ := b.hold(b.run.Options.Folder.ofDefinitions(w.NumberOfJob(job)), b.run.sides.Deployed[0].Place.File, now)
		recorded := groupBy(was, func(b *block) string { return b.title })
		for _, today := range now {
			for _, old := range recorded[today.title] {
				b.yield(slices.DeleteFunc(compare(old, today.block, today.place), isOfNewDefinition)...)
			}
		}
	}
}

func isOfNewDefinition(c Change) bool {
	return c.Effect == Added || c.Effect == Removed || c.Effect == diff.Mended || c.isRewritten
}

// inspect records the names in the body of each definition, but not those of the bodies that it reaches in turn.
func (b *batch) inspect(ctx context.Context, session *resolve.Session) (blocks []placed) {
	definitions := map[string]workspace.Definition{}
	for _, d := range b.run.sides.Deployed {
		if d.Object.Body != nil {
			definitions[string(d.Object.Kind)+" "+escape(workspace.FullName(d.Definition).String())] = d
		}
	}
	for _, title := range slices.Sorted(maps.Keys(definitions)) {
		d := definitions[title]
		result := workspace.WithFailure(session.Inspect(ctx, resolve.Kind(d.Object.Kind), workspace.FullName(d.Definition).Quoted(), resolve.Trace(), resolve.Lineage()))
		if failure := workspace.Failure(result); failure != nil {
			b.miss(diag.Diagnostic{Severity: diag.Error, Code: failure.Condition, Message: failure.Message, Place: d.Place})
			continue
		}
		if len(result.Bindings) == 0 || result.Bindings[0].Status != resolve.Bound { // It was dropped again, or is another job's.
			continue
		}
		result.Bindings = slices.DeleteFunc(result.Bindings, func(b resolve.Binding) bool { return len(b.Via) != 1 })
		if recorded := blockOf(title, result); !recorded.isEmpty() {
			blocks = append(blocks, placed{recorded, func(int) diag.Place { return d.Place }})
		}
	}
	return blocks
}
