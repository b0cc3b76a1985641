package diff

import (
	"cmp"
	"maps"
	"slices"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// What a tally keeps, so that its size does not depend on the length of a log.
const (
	placesShown = 20
	maxGroups   = 5000
	maxUsers    = 200
)

// Tally counts changes, and gathers those that are alike.
type Tally struct {
	audit.Coverage
	// Stored counts the views and functions that were compared for their own sake.
	Stored int `json:"stored_objects"`
	// StoredInPart says that some catalog could not list all that it holds.
	StoredInPart bool `json:"stored_in_part,omitempty"`
	// NotCompared counts statements, lines and files that could not be read.
	NotCompared int      `json:"not_compared"`
	Rebound     int      `json:"rebound"`
	Broken      int      `json:"broken"`
	Uncertain   int      `json:"uncertain"`
	Mended      int      `json:"mended"`
	Groups      []*Group `json:"groups,omitempty"`
	// Missed holds the first few of what was not compared.
	Missed []diag.Diagnostic `json:"-"`

	byKey map[groupKey]*Group
	// serial numbers the statements, so that a group counts each once.
	serial int
}

type groupKey struct {
	When      When         `json:"when"`
	Effect    Effect       `json:"change"`
	Kind      resolve.Kind `json:"kind,omitempty"`
	Before    string       `json:"before,omitempty"`
	After     string       `json:"after,omitempty"`
	Condition string       `json:"condition,omitempty"`
	Cause     string       `json:"cause,omitempty"`
}

// Group is the changes with the same targets, or the same cause.
type Group struct {
	groupKey
	Message    string `json:"message,omitempty"`
	References int    `json:"references"`
	Statements int    `json:"statements"`
	// Users counts the statements of each; MoreUsers says that there were more than are kept.
	Users     map[string]int `json:"users,omitempty"`
	MoreUsers bool           `json:"more_users,omitempty"`
	Example   *Example       `json:"example,omitempty"`
	// Shown holds the first few references that are not in logs, and InLogs counts those that are.
	Shown  []Reference `json:"-"`
	InLogs int         `json:"-"`

	serial int
}

// Reference is a changed reference in a file, or in the body of a stored object.
type Reference struct {
	// Place is empty for an object that only a catalog has.
	diag.Place
	Ref string
	Via []path.Name
}

// Example is a statement of a log.
type Example struct {
	diag.Place
	diag.Origin
	SQL string `json:"sql"`
}

// Total returns the count of an effect.
func (t *Tally) Total(effect Effect) *int {
	switch effect {
	case Rebound:
		return &t.Rebound
	case Broken:
		return &t.Broken
	case Uncertain:
		return &t.Uncertain
	default:
		return &t.Mended
	}
}

func (t *Tally) group(key groupKey, message string) *Group {
	if t.byKey[key] == nil && len(t.Groups) >= maxGroups {
		key, message = groupKey{When: key.When, Effect: key.Effect, Cause: "further kinds of change, too many to list"}, ""
	}
	if t.byKey[key] == nil {
		if t.byKey == nil {
			t.byKey = map[groupKey]*Group{}
		}
		t.byKey[key] = &Group{groupKey: key, Message: phrase.Clip(message, 500)}
		t.Groups = append(t.Groups, t.byKey[key])
	}
	return t.byKey[key]
}

// count adds a change of a statement, or with none of a stored object.
func (t *Tally) count(c Item, s *workspace.Statement) {
	*t.Total(c.Effect)++
	key, message := groupKey{When: c.When, Effect: c.Effect, Condition: c.Condition, Cause: c.Cause}, ""
	if c.Cause == "" {
		key.Kind, key.Before, key.After, message = c.Kind, c.Before.String(), c.After.String(), c.Message
	}
	g := t.group(key, message)
	g.References++
	if g.serial != t.serial {
		g.serial = t.serial
		g.Statements++
		g.addUser(c.User, 1)
	}
	if s == nil || s.Item != nil {
		g.Shown = appendFew(g.Shown, Reference{c.Place, c.Ref, c.Via})
		return
	}
	g.InLogs++
	if g.Example == nil {
		g.Example = &Example{c.Place, c.Origin, phrase.OneLine(s.Result.SQL, 300)}
	}
}

// appendFew appends as many as there is room to show.
func appendFew[T any](list []T, more ...T) []T {
	return append(list, more[:min(len(more), placesShown-len(list))]...)
}

func (g *Group) addUser(user string, statements int) {
	switch _, known := g.Users[user]; {
	case user == "":
	case !known && len(g.Users) >= maxUsers:
		g.MoreUsers = true
	case g.Users == nil:
		g.Users = map[string]int{user: statements}
	default:
		g.Users[user] += statements
	}
}

func (t *Tally) add(other *Tally) {
	t.Add(&other.Coverage)
	t.Stored += other.Stored
	t.StoredInPart = t.StoredInPart || other.StoredInPart
	t.NotCompared += other.NotCompared
	t.Missed = appendFew(t.Missed, other.Missed...)
	for _, effect := range Effects {
		*t.Total(effect) += *other.Total(effect)
	}
	for _, from := range other.Groups {
		g := t.group(from.groupKey, from.Message)
		g.References += from.References
		g.Statements += from.Statements
		g.InLogs += from.InLogs
		g.Example = cmp.Or(g.Example, from.Example)
		g.Shown = appendFew(g.Shown, from.Shown...)
		for _, user := range slices.Sorted(maps.Keys(from.Users)) {
			g.addUser(user, from.Users[user])
		}
	}
}
