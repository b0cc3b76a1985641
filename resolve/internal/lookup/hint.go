package lookup

import (
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// A hint is a courtesy, so its cost is bounded.
const (
	maxHintSchemas = 50
	maxHintObjects = 5000
	maxHintName    = 128
)

// Searched returns the end of a message about a name that was not found. It
// says where the name was really sought, which Spark's searchPath often does not.
func (e *Env) Searched(p *Policy, name path.Name) string {
	switch {
	case len(name) > 1:
		return ""
	case p.order != wholePath:
		return " in the current schema, " + e.Home.String()
	}
	const listed = 10
	var entries []string
	for i := range min(e.Path.Len(), listed) {
		entries = append(entries, e.Path.At(i, e.Current).String())
	}
	if e.Path.Len() > listed {
		entries = append(entries, "...")
	}
	return " on the path " + fault.Clip(strings.Join(entries, ", "))
}

// Hint says what a name that was not found could have been meant as, or returns "".
func (e *Env) Hint(p *Policy, name path.Name) string {
	if len(name.Last()) > maxHintName {
		return ""
	}
	if elsewhere := e.elsewhere(p, name); elsewhere != "" {
		if len(name) == 1 && p.order == wholePath || p.order == sessionIfOnPath {
			return "it exists in " + elsewhere + ", which is not on the path"
		}
		return "it exists in " + elsewhere + ", which is not searched here"
	}
	if near := Nearest(name.Last(), e.neighbours(p, name)); near != "" {
		return "did you mean " + name.Parent().Child(near).String() + "?"
	}
	return ""
}

// elsewhere returns a schema that has an object of this name.
func (e *Env) elsewhere(p *Policy, name path.Name) string {
	for _, schema := range []system{builtin, session, global} {
		if schema&p.systems != 0 && e.inSystem(schema, p.class, name.Last()).Status == Found {
			return e.systemName(schema).String()
		}
	}
	if p.class == variables {
		return ""
	}
	budget := maxHintSchemas
	for _, catalogName := range e.State.StoreNames() {
		store := e.State.Store(catalogName)
		// Only a catalog that is in use is worth a connection.
		if p.holds != nil && !p.holds(store.Traits) || store.Source != nil && catalogName != e.Home[0] && catalogName != name[0] {
			continue
		}
		for _, schema := range e.listQuietly(catalog.Namespaces, Address{Store: store}) {
			budget--
			if budget < 0 {
				return ""
			}
			address := e.At(store, path.Name{schema.Name, name.Last()})
			if _, status := e.peek(p.class, address); status == Found {
				return address.Parent().Full().String()
			}
		}
	}
	return ""
}

// neighbours visits the names in the schemas where a name was sought.
func (e *Env) neighbours(p *Policy, name path.Name) iter.Seq[string] {
	schemas := []path.Name{name.Parent()}
	if len(name) == 1 {
		schemas = e.Path.Names(e.Current)
	}
	return func(yield func(string) bool) {
		for _, schema := range schemas[:min(len(schemas), maxHintSchemas)] {
			for _, neighbour := range e.namesIn(p, schema) {
				if !yield(neighbour) {
					return
				}
			}
		}
	}
}

func (e *Env) namesIn(p *Policy, schema path.Name) (names []string) {
	var entries []catalog.Entry
	if held := e.systemOf(schema) | e.shorthandOf(schema); held != 0 {
		if held&p.systems != 0 && e.State.Views.Len()+e.State.Functions.Len() < maxHintObjects {
			entries = e.listSystem(held, p.class)
		}
	} else if address, err := e.LocateSchema(schema); err == nil && p.class != variables {
		entries = e.listQuietly(p.class, address)
	}
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

func (e *Env) listQuietly(class catalog.Class, at Address) []catalog.Entry {
	if at.Store.Added > maxHintObjects && class != catalog.Namespaces || e.Loader.Outage != nil {
		return nil
	}
	entries, _ := at.Store.List(e.Loader.Context, state.Replay, class, at.Key)
	return entries
}

// Nearest returns the candidate that name is most likely a misspelling of, or "".
func Nearest(name string, candidates iter.Seq[string]) (nearest string) {
	if len(name) > maxHintName {
		return ""
	}
	lower := strings.ToLower(name)
	best := min(len(name)/2, 2) + 1
	for candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > best {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance < best || distance == best && nearest != "" && candidate < nearest {
			nearest, best = candidate, distance
		}
	}
	return nearest
}

// ByLikeness sorts names so that those most like name come first.
func ByLikeness(name string, names []string) {
	if len(name) > maxHintName || len(names) > maxHintObjects {
		return
	}
	distances := make(map[string]int, len(names))
	for _, other := range names {
		distances[other] = levenshtein.ComputeDistance(name, other[:min(len(other), 2*maxHintName)])
	}
	slices.SortStableFunc(names, func(a, b string) int { return distances[a] - distances[b] })
}
