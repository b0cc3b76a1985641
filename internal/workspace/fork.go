package workspace

import (
	"cmp"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// Fork is a place that may or may not have changed the session by the time that a
// statement runs. The statement is bound in one state, and run time may give it another.
type Fork struct {
	Of    resolve.Aspect
	Cause ForkCause
	Place diag.Place
}

// ForkCause is why a place is a fork, in words that follow "the code at job.py:3".
type ForkCause string

// The causes of forks.
const (
	MayNotRun    ForkCause = "may not run"
	EarlierRound ForkCause = "may have run in an earlier round of the loop"
	OrderOfCalls ForkCause = "may run first or not, as functions are called"
	DidNotBind   ForkCause = "does not bind here, but may well run"
	NameUnknown  ForkCause = "computes the name"
	FromVariable ForkCause = "takes the name from a variable"
	NotRead      ForkCause = "was not read"
	SQLUnknown   ForkCause = "runs SQL that is computed"
	OtherLine    ForkCause = "may have run before this line"
)

var aspectWords = map[resolve.Aspect]string{
	resolve.CurrentCatalog: "may set the current catalog",
	resolve.CurrentSchema:  "sets the current schema",
	resolve.SearchOrder:    "changes how names are searched for",
	resolve.Existence:      "may create or drop an object of this name",
	resolve.VariableValue:  "sets a variable",
	resolve.AnyAspect:      "may change the session",
}

// String explains the fork to the user.
func (f *Fork) String() string {
	return "the code at " + f.Place.Where() + " " + aspectWords[f.Of] + ", and " + string(f.Cause)
}

// forkCauseOf says why a statement's shift is a fork even if the statement is sure to run, or returns "".
func forkCauseOf(shift resolve.Shift, result *resolve.Result) ForkCause {
	switch {
	case shift.Of == resolve.AnyAspect && result.Kind == resolve.Unparsed:
		return NotRead
	case shift.Of == resolve.AnyAspect:
		return SQLUnknown
	case len(result.Errors) > 0:
		return DidNotBind
	case lacksName(shift):
		return NameUnknown
	case shift.Guarded:
		return MayNotRun
	}
	return ""
}

// lacksName reports whether a shift is to a name that is not known in full.
func lacksName(shift resolve.Shift) bool {
	if shift.Of == resolve.Existence {
		return len(shift.Name) < 2
	}
	return shift.Name == nil && shift.Of != resolve.SearchOrder
}

// topic is one thing about a session that shifts can change: an aspect, or whether one object exists.
type topic struct {
	of resolve.Aspect
	// Kinds that share their names count as one.
	kind resolve.Kind
	home resolve.Home
	// An empty name stands for any, and only then does drops tell a DROP from a CREATE.
	name  string
	drops bool
}

func topicOf(shift resolve.Shift) topic {
	if shift.Of != resolve.Existence {
		return topic{of: shift.Of}
	}
	on := objectTopic(shift.Kind, shift.Home, shift.Name...)
	on.drops = shift.Drops && shift.Name == nil
	return on
}

func objectTopic(kind resolve.Kind, home resolve.Home, name ...string) topic {
	switch kind {
	case resolve.View:
		kind = resolve.Table
	case resolve.TableFunction:
		kind = resolve.Function
	}
	return topic{of: resolve.Existence, kind: kind, home: home, name: strings.ToLower(strings.Join(name, "."))}
}

// temporaryName returns the full name of a temporary object.
func temporaryName(name ...string) path.Name {
	if len(name) == 1 {
		return path.Name{"system", "session", name[0]}
	}
	return name
}

// Forks finds a fork on a topic, for the reference at an offset of one statement. A nil Forks finds none.
type Forks func(on topic, offset int) *Fork

// Meanings returns what a reference may mean at run time, in the order of the search, and a fork that
// decides among them. The fork is nil if the reference is sure to mean what it was bound to, or else to fail.
func (f Forks) Meanings(b *resolve.Binding) (possible []resolve.Candidate, fork *Fork) {
	if f == nil || b.Search == nil || len(b.Via) > 0 {
		return nil, nil
	}
	for _, c := range b.Search.Candidates {
		own := f.ofCandidate(b, c)
		if own != nil || exists(c) || c.Outcome == resolve.Unknown {
			possible = append(possible, c)
		}
		if own == nil && exists(c) {
			break
		}
		if fork == nil || own != nil && fork.Of == resolve.Existence {
			fork = own
		}
	}
	if fork != nil && fork.Of == resolve.Existence && len(possible) == 1 && exists(possible[0]) {
		fork = nil
	}
	return possible, cmp.Or(f.ofSearch(b), fork)
}

func exists(c resolve.Candidate) bool {
	return c.Outcome == resolve.Won || c.Outcome == resolve.Shadowed
}

// ofSearch returns a fork that decides which candidates a reference has.
func (f Forks) ofSearch(b *resolve.Binding) (fork *Fork) {
	if b.Search.ByPath {
		fork = f.first(b, topic{of: resolve.AnyAspect}, topic{of: resolve.SearchOrder})
	}
	if slices.Contains([]resolve.Obstacle{resolve.InVariable, resolve.InIdentifier, resolve.InExecutedText}, b.Search.Fixed) {
		fork = cmp.Or(fork, f.first(b, topic{of: resolve.VariableValue}))
	}
	return fork
}

// ofCandidate returns a fork that decides which object a candidate is, or whether there is one.
func (f Forks) ofCandidate(b *resolve.Binding, c resolve.Candidate) (fork *Fork) {
	written := len(b.Search.Name)
	if c.Current {
		fork = f.first(b, topic{of: resolve.CurrentSchema})
	}
	if c.Current || c.Home == resolve.Stored && written > 1 && written < len(c.Name) {
		fork = cmp.Or(fork, f.first(b, topic{of: resolve.AnyAspect}, topic{of: resolve.CurrentCatalog}))
	}
	if fork != nil || b.Role == resolve.Create {
		return fork
	}
	return f.ofObject(b, c)
}

// ofObject returns a fork that may create, replace or drop a candidate.
func (f Forks) ofObject(b *resolve.Binding, c resolve.Candidate) *Fork {
	if c.Outcome == resolve.Skipped || c.Home == resolve.Builtin {
		return nil
	}
	exact, unnamed := objectTopic(b.Kind, c.Home, c.Name...), objectTopic(b.Kind, c.Home)
	if exists(c) {
		unnamed.drops = true
		return f.first(b, exact, unnamed)
	}
	return f.first(b, exact, objectTopic(b.Kind, c.Home, c.Name.Last()), unnamed)
}

func (f Forks) first(b *resolve.Binding, topics ...topic) *Fork {
	for _, on := range topics {
		if fork := f(on, b.Span.Start); fork != nil {
			return fork
		}
	}
	return nil
}
