package workspace

import (
	"cmp"
	"slices"

	"sqlpath.example/sqlpath.git/resolve"
)

// lookBack asks what may have run before one point of a timeline. For a topic it finds the
// last event that is sure to have run. Any other that may come between the two is a fork.
type lookBack struct {
	*timeline
	at      point
	ignored []ForkCause
}

func (l lookBack) find(on topic) *Fork {
	events := l.events[on]
	next, _ := slices.BinarySearchFunc(events, l.at, func(e *event, at point) int { return cmp.Or(e.compare(at), -1) })
	settled, since := l.settle(events[:next])
	for _, e := range since {
		if fork := l.ofEarlier(e, settled); fork != nil {
			return fork
		}
	}
	return cmp.Or(l.ofComputed(settled), l.ofFunctions(l.inFunctions[on], settled), l.ofLater(events[next:], settled))
}

// isFollowed reports whether the state in which the point is bound does justice to an earlier event.
func (l lookBack) isFollowed(e *event) bool { return e.cause == "" && e.block.Encloses(l.at.block) }

// settle returns the last earlier event that leaves no trace of those before it, if any, and those since, the latest first.
func (l lookBack) settle(earlier []*event) (settled *event, since []*event) {
	if len(earlier) == 0 {
		return nil, nil
	}
	for e := earlier[len(earlier)-1]; e != nil; e = e.unlike {
		if l.isFollowed(e) && e.canSettle() {
			return e, since
		}
		since = append(since, e)
	}
	return nil, since
}

func (l lookBack) ofEarlier(e, settled *event) *Fork {
	switch {
	case l.isFollowed(e):
		return l.ofComputed(e)
	case e.block.Function().Encloses(l.at.block):
		return l.rival(e, settled, MayNotRun)
	}
	return l.rival(e, settled, OrderOfCalls)
}

// ofComputed is for an event that has run, but whose name a variable gave.
func (l lookBack) ofComputed(e *event) *Fork {
	if e == nil || !e.Computed || e.Of == resolve.VariableValue {
		return nil
	}
	return cmp.Or(l.fork(e, FromVariable), lookBack{l.timeline, e.point, l.ignored}.find(topic{of: resolve.VariableValue}))
}

// ofFunctions is for the events in other functions, which any code that runs after their definition may call.
func (l lookBack) ofFunctions(events []*event, settled *event) *Fork {
	if settled != nil && !l.mayCallSince(settled) {
		return nil
	}
	for _, e := range events {
		isDefined := e.compare(l.at) <= 0 || l.at.block.Function() != nil
		if !isDefined || e.block.Function().Encloses(l.at.block) {
			continue
		}
		if fork := l.rival(e, settled, OrderOfCalls); fork != nil {
			return fork
		}
	}
	return nil
}

// mayCallSince reports whether a function of the files may run between an event and the point.
func (l lookBack) mayCallSince(e *event) bool {
	for b := l.at.block; b != e.block; b = b.Parent {
		if b.Runs != resolve.Perhaps {
			return true
		}
	}
	return l.at.calls != e.calls
}

var causesOfLater = map[resolve.Timing]ForkCause{resolve.Repeatedly: EarlierRound, resolve.Later: OrderOfCalls}

// ofLater is for the events further down, which run first if a loop or a function lies between here and what settled the topic.
func (l lookBack) ofLater(later []*event, settled *event) *Fork {
	for b := l.at.block; b != nil && (settled == nil || b != settled.block); b = b.Parent {
		cause := causesOfLater[b.Runs]
		for _, e := range later {
			if cause == "" || b.Runs == resolve.Repeatedly && !b.Encloses(e.block) {
				break
			}
			if fork := l.rival(e, settled, cause); fork != nil {
				return fork
			}
		}
	}
	return nil
}

// rival returns the fork of an event that may have run, unless it would leave things as they were settled.
func (l lookBack) rival(e, settled *event, cause ForkCause) *Fork {
	if settled != nil && e.Name != nil && !e.Computed && e.Drops == settled.Drops && e.Name.EqualFold(settled.Name) {
		return nil
	}
	return l.fork(e, cmp.Or(e.cause, cause))
}

func (l lookBack) fork(e *event, cause ForkCause) *Fork {
	if slices.Contains(l.ignored, cause) {
		return nil
	}
	return &Fork{e.Of, cause, e.place}
}
