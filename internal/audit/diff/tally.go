package diff

import (
	"cmp"
	"maps"
	"slices"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/resolve"
)

// What a tally keeps, so that its size does not depend on the length of a log.
const (
	placesShown = 20
	maxGroups   = 5000
	maxUsers    = 200
)

// tally counts changes, and gathers those that are alike.
type tally struct {
	audit.Coverage
	// Stored counts the views and functions that were compared for their own sake.
	Stored int `json:"stored_objects"`
	// StoredInPart says that some catalog could not list all that it holds.
	StoredInPart bool `json:"stored_in_part,omitempty"`
	// NotCompared counts statements, lines and files that could not be read.
	NotCompared int `json:"not_compared"`
	Rebound     int `json:"rebound"`
	Broken      int `json:"broken"`
	Uncertain   int `json:"uncertain"`
	Mended      int `json:"mended"`

	groups []*group
	byKey  map[groupKey]*group
	missed []report.Diagnostic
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

// group is the changes with the same targets, or the same cause.
type group struct {
	groupKey
	Message    string `json:"message,omitempty"`
	References int    `json:"references"`
	Statements int    `json:"statements"`
	// Users counts the statements of each; MoreUsers says that there were more than are kept.
	Users     map[string]int `json:"users,omitempty"`
	MoreUsers bool           `json:"more_users,omitempty"`
	Example   *example       `json:"example,omitempty"`

	// places holds the first few that are not in logs, and inLogs counts the references that are.
	places []place
	inLogs int
	serial int
}

// place is where a changed reference is.
type place struct {
	audit.Place
	audit.Origin
	ref, sql       string
	via            []string
	logged, stored bool
}

// example is a statement of a log.
type example struct {
	audit.Place
	audit.Origin
	SQL string `json:"sql"`
}

func (t *tally) total(effect Effect) *int {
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

func (t *tally) group(key groupKey, message string) *group {
	if t.byKey[key] == nil && len(t.groups) >= maxGroups {
		key, message = groupKey{When: key.When, Effect: key.Effect, Cause: "further kinds of change, too many to list"}, ""
	}
	if t.byKey[key] == nil {
		if t.byKey == nil {
			t.byKey = map[groupKey]*group{}
		}
		t.byKey[key] = &group{groupKey: key, Message: report.Clip(message, 500)}
		t.groups = append(t.groups, t.byKey[key])
	}
	return t.byKey[key]
}

func (t *tally) count(c *Change, at place) {
	*t.total(c.Effect)++
	key, message := groupKey{When: c.When, Effect: c.Effect, Condition: c.Condition, Cause: c.Cause}, ""
	if c.Cause == "" {
		key.Kind, key.Before, key.After, message = c.Kind, c.Before, c.After, c.Message
	}
	g := t.group(key, message)
	g.References++
	if g.serial != t.serial {
		g.serial = t.serial
		g.Statements++
		g.addUser(at.User, 1)
	}
	if !at.logged {
		g.addPlaces(at)
	} else if g.inLogs++; g.Example == nil {
		g.Example = &example{at.Place, at.Origin, report.OneLine(at.sql, 300)}
	}
}

func (g *group) addPlaces(places ...place) {
	g.places = append(g.places, places[:min(len(places), placesShown-len(g.places))]...)
}

func (g *group) addUser(user string, statements int) {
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

func (t *tally) add(other *tally) {
	t.Add(&other.Coverage)
	t.Stored += other.Stored
	t.StoredInPart = t.StoredInPart || other.StoredInPart
	t.NotCompared += other.NotCompared
	t.missed = append(t.missed, other.missed[:min(len(other.missed), placesShown-len(t.missed))]...)
	for _, effect := range effects {
		*t.total(effect) += *other.total(effect)
	}
	for _, from := range other.groups {
		g := t.group(from.groupKey, from.Message)
		g.References += from.References
		g.Statements += from.Statements
		g.inLogs += from.inLogs
		g.Example = cmp.Or(g.Example, from.Example)
		g.addPlaces(from.places...)
		for _, user := range slices.Sorted(maps.Keys(from.Users)) {
			g.addUser(user, from.Users[user])
		}
	}
}
