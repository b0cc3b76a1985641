package audit

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/resolve"
)

// maxRounds bounds the search for definitions. A round carries columns one file
// further along a chain; those at the end of a longer chain stay unchecked.
const maxRounds = 100

// Place is where a statement starts.
type Place struct {
	File string `json:"file,omitempty"`
	report.Position
}

// Definition is a stored object as a unit leaves it.
type Definition struct {
	resolve.Definition
	Place Place
	// created is false if the unit only alters the object.
	created bool
}

type objectKey struct {
	class catalog.Class
	name  string
}

func keyOf(d resolve.Definition) objectKey {
	return objectKey{d.Object.Kind.Class(), strings.ToLower(FullName(d))}
}

// keyed carries its key, so that the merge of all units, which has one core, need not spell it.
type keyed struct {
	Definition
	key objectKey
}

// survey is what one run of a unit showed.
type survey struct {
	defines []keyed
	// mentions holds the last part of each name that it looked up, in lower case.
	mentions map[string]bool
}

// Settle finds the stored objects that the units define, each unit seeing those
// of the others. starts holds the starting session of each job.
func Settle(ctx context.Context, units []*Unit, starts []*resolve.Session) (*World, error) {
	surveys := make([]survey, len(units))
	var pending []int
	for i, unit := range units {
		if unit.mayDefine() {
			pending = append(pending, i)
		}
	}
	world := newWorld(units, surveys)
	for round := 0; len(pending) > 0 && round < maxRounds; round++ {
		sessions, changes := world.sessionsOf(pending, starts), make([][]string, len(units))
		if err := each(ctx, neighbours(pending), func(run []int) error {
			for _, i := range run {
				session, err := sessions.Take(i)
				if err != nil {
					return err
				}
				found := surveyUnit(ctx, units[i], session)
				surveys[i], changes[i] = found, changedNames(surveys[i].defines, found.defines)
			}
			return ctx.Err()
		}); err != nil {
			return nil, err
		}
		world, pending = newWorld(units, surveys), affected(surveys, changes)
	}
	return world, nil
}

// mayDefine is false of logs, and of files that hold only queries.
func (u *Unit) mayDefine() bool {
	return slices.ContainsFunc(u.Files, func(f *File) bool {
		return f.Source != nil && slices.ContainsFunc(f.Source.Items, func(item source.Item) bool {
			return item.Kind == source.Statement && mayChangeSession(item.SQL)
		})
	})
}

func surveyUnit(ctx context.Context, unit *Unit, session *resolve.Session) survey {
	found := survey{mentions: map[string]bool{}}
	index := map[objectKey]int{}
	visit := func(s *Statement) {
		if !mayChangeSession(s.Text) {
			return
		}
		result := s.Bind(ctx, session)
		found.mentions[anySchema] = true
		for i := range result.Bindings {
			if search := result.Bindings[i].Search; search != nil {
				found.mentions[strings.ToLower(search.Name.Last())] = true
			}
		}
		for _, defined := range result.Defined {
			d := keyed{Definition{defined, Place{s.File, s.Locate(0)}, creates(result, defined)}, keyOf(defined)}
			if i, again := index[d.key]; again {
				d.created = d.created || found.defines[i].created
				found.defines[i] = d
				continue
			}
			index[d.key] = len(found.defines)
			found.defines = append(found.defines, d)
		}
	}
	for _, file := range unit.Files {
		if file.Source != nil {
			Replay(file.Source, []*resolve.Session{session}, visit, func(report.Diagnostic) {})
		}
	}
	return found
}

func creates(result *resolve.Result, d resolve.Definition) bool {
	return d.Object.Kind == catalog.Namespace || slices.ContainsFunc(result.Bindings, func(b resolve.Binding) bool {
		return b.Role == resolve.Create && strings.EqualFold(b.Target, FullName(d))
	})
}

// anySchema is mentioned by every unit that does anything, since USE and CREATE depend on schemas.
const anySchema = ""

// affected returns the units that mention what another unit now defines differently.
func affected(surveys []survey, changes [][]string) []int {
	const several = -1
	changedBy := map[string]int{}
	for i, names := range changes {
		for _, name := range names {
			if other, seen := changedBy[name]; seen && other != i {
				changedBy[name] = several
			} else {
				changedBy[name] = i
			}
		}
	}
	var units []int
	for i := range surveys {
		for name := range surveys[i].mentions {
			if by, changed := changedBy[name]; changed && by != i {
				units = append(units, i)
				break
			}
		}
	}
	return units
}

// changedNames returns the mentions that would find something else after than before.
func changedNames(before, after []keyed) []string {
	var names []string
	for _, d := range differing(before, after) {
		if d.Object.Kind == catalog.Namespace {
			names = append(names, anySchema)
		} else {
			names = append(names, strings.ToLower(d.Object.Name.Last()))
		}
	}
	return names
}

func differing(before, after []keyed) []keyed {
	if len(before) != len(after) {
		return slices.Concat(before, after)
	}
	var changed []keyed
	for i := range after {
		if !reflect.DeepEqual(before[i], after[i]) {
			changed = append(changed, before[i], after[i])
		}
	}
	return changed
}
