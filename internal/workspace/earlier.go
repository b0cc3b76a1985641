package workspace

import (
	"hash/maphash"
	"slices"

	"github.com/benbjohnson/immutable"

	"sqlpath.example/sqlpath.git/resolve"
)

// earlierLines is what the lines before one of a log may have done, and the state that it is bound in does not show.
type earlierLines struct {
	session     sessionID
	shared, own sightings
	// stated is what the line itself says of its session.
	stated lineContext
}

func (e *earlierLines) forks() Forks {
	if e.shared.isEmpty() && e.own.isEmpty() {
		return nil
	}
	return func(on topic, _ int) *Fork { return e.find(on) }
}

func (e *earlierLines) find(on topic) *Fork {
	if seen, ok := e.own.get(on); ok && !slices.Contains(e.stated.aspects(), on.of) {
		return new(seen.Fork)
	}
	if on.of != resolve.Existence {
		return nil
	}
	if seen, ok := e.shared.get(on); ok && (seen.heldBy == noSession || seen.heldBy != e.session) {
		return new(seen.Fork)
	}
	return nil
}

// excuse makes unchecked the names that are at fault only if no earlier line made them.
func (e *earlierLines) excuse(result *resolve.Result) {
	if len(result.Errors) == 0 || e.forks() == nil {
		return
	}
	for i := range result.Bindings {
		if b := &result.Bindings[i]; b.Error != nil && e.mayBeMade(b, result) {
			result.Errors = slices.DeleteFunc(result.Errors, func(fault *resolve.Error) bool { return fault == b.Error })
			b.Status, b.Unchecked, b.Error = resolve.Unchecked, resolve.OtherSession, nil
		}
	}
}

func (e *earlierLines) mayBeMade(b *resolve.Binding, result *resolve.Result) bool {
	if b.Search != nil {
		return slices.ContainsFunc(b.Search.Candidates, func(c resolve.Candidate) bool {
			// Its own session has moved to a schema that is not known here.
			isElsewhere := c.Current && e.session != noSession && e.find(topic{of: resolve.CurrentSchema}) != nil
			return isElsewhere || e.forks().ofObject(b, c) != nil
		})
	}
	written := b.Written()
	if b.Kind == resolve.Schema {
		return e.find(objectTopic(b.Kind, resolve.Stored, written.Last())) != nil
	}
	return (b.Kind == resolve.Column || b.Kind == resolve.Variable) && slices.ContainsFunc(written, func(part string) bool {
		isVariable := e.find(objectTopic(resolve.Variable, resolve.Temporary, temporaryName(part)...)) != nil
		return isVariable || e.mayHaveColumn(result, part)
	})
}

// mayHaveColumn reports whether a relation of the statement may be one that an earlier line gave a column.
func (e *earlierLines) mayHaveColumn(result *resolve.Result, column string) bool {
	isMade := e.find(columnTopic(column)) != nil
	for _, b := range result.Bindings {
		if b.Search != nil && slices.ContainsFunc(b.Search.Candidates, func(c resolve.Candidate) bool {
			hasAnyColumn := e.find(objectTopic(resolve.Column, c.Home, c.Name...)) != nil
			return hasAnyColumn || isMade && e.find(objectTopic(b.Kind, c.Home, c.Name...)) != nil
		}) {
			return true
		}
	}
	return false
}

// columnTopic stands for the columns of a name in all relations.
func columnTopic(name string) topic { return objectTopic(resolve.Column, "", name) }

// sighting is a line of a log that bears on a topic.
type sighting struct {
	Fork
	// heldBy is the session whose own state shows it, if any.
	heldBy sessionID
}

// sightingBytes estimates the memory of one.
const sightingBytes = 300

// sightings is a map that never changes, so each line can keep it as it found it. The zero value is empty.
type sightings struct {
	byTopic *immutable.Map[topic, sighting]
}

func (s sightings) isEmpty() bool { return s.byTopic == nil || s.byTopic.Len() == 0 }

func (s sightings) get(on topic) (sighting, bool) {
	if s.isEmpty() {
		return sighting{}, false
	}
	return s.byTopic.Get(on)
}

func (s sightings) with(on topic, seen sighting) sightings {
	if s.byTopic == nil {
		s.byTopic = immutable.NewMap[topic, sighting](topicHasher{maphash.MakeSeed()})
	}
	return sightings{s.byTopic.Set(on, seen)}
}

func (s sightings) without(on topic) sightings {
	if s.isEmpty() {
		return s
	}
	return sightings{s.byTopic.Delete(on)}
}

type topicHasher struct{ seed maphash.Seed }

func (h topicHasher) Hash(on topic) uint32 { return uint32(maphash.String(h.seed, on.name)) }
func (topicHasher) Equal(a, b topic) bool  { return a == b }
