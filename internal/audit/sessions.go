package audit

import (
	"runtime"
	"slices"
	"sync"

	"sqlpath.example/sqlpath.git/resolve"
)

// Sessions holds a session for each unit: its job's start, with what the other
// units define. Each is finished only when it is taken, since thousands of
// finished ones would fill the memory and keep the garbage collector busy.
type Sessions struct {
	world  *World
	byUnit []lazySession
}

type lazySession func() (*resolve.Session, error)

// Sessions returns those of the units that are reported on.
func (w *World) Sessions(starts []*resolve.Session) *Sessions {
	var reviewed []int
	for i, unit := range w.units {
		if unit.Reviewed() {
			reviewed = append(reviewed, i)
		}
	}
	return w.sessionsOf(reviewed, starts)
}

// Take returns a unit's session: once for files, and to every task of a log.
func (s *Sessions) Take(unit int) (*resolve.Session, error) {
	session := s.byUnit[unit]
	if s.world.units[unit].Log == "" {
		s.byUnit[unit] = nil
	}
	return session()
}

// TakeEach takes a unit's session on each side. A side that is nil gives nil.
func TakeEach(unit int, sides ...*Sessions) (taken []*resolve.Session, err error) {
	taken = make([]*resolve.Session, len(sides))
	for i := 0; err == nil && i < len(sides); i++ {
		if sides[i] != nil {
			taken[i], err = sides[i].Take(unit)
		}
	}
	return taken, err
}

func (w *World) sessionsOf(wanted []int, starts []*resolve.Session) *Sessions {
	jobs := map[int][]int{}
	for _, i := range wanted {
		jobs[w.units[i].Job] = append(jobs[w.units[i].Job], i)
	}
	objects := make([]int, len(w.Objects))
	for i := range objects {
		objects[i] = i
	}
	s := &Sessions{world: w, byUnit: make([]lazySession, len(w.units))}
	for job, units := range jobs {
		s.spread(func() (*resolve.Session, error) { return starts[job], nil }, units, objects)
	}
	return s
}

// fewUnits is how many may share a session that is not made ahead. The cores
// work on neighbouring units, so all would wait for a larger one.
const fewUnits = 16

// neighbours cuts many units into runs, each for one core, so that the cores seldom wait for the same session.
func neighbours(units []int) [][]int {
	size := min(1+len(units)/(runtime.GOMAXPROCS(0)*tasksAhead), fewUnits)
	return slices.Collect(slices.Chunk(units, size))
}

// spread gives each unit all the objects but its own. Halving the units shares
// the work of adding them: n log n, where a session built afresh for each is n².
func (s *Sessions) spread(parent lazySession, units, objects []int) {
	w := s.world
	var common []resolve.Definition
	var owned []int
	for _, i := range objects {
		if _, hidden := slices.BinarySearch(units, w.hiddenFrom[i]); hidden {
			owned = append(owned, i)
		} else {
			common = append(common, w.Objects[i].Definition)
		}
	}
	shared := parent.with(common)
	if len(owned) == 0 || len(units) == 1 {
		for _, i := range units {
			s.byUnit[i] = shared.with(w.earlier[i])
		}
		return
	}
	half := len(units) / 2
	var first sync.WaitGroup
	if len(units) > fewUnits {
		_, _ = shared() // An error comes again when a session is taken.
		first.Go(func() { s.spread(shared, units[:half], owned) })
	} else {
		s.spread(shared, units[:half], owned)
	}
	s.spread(shared, units[half:], owned)
	first.Wait()
}

// with returns a clone with the objects added, which is made at most once.
func (parent lazySession) with(objects []resolve.Definition) lazySession {
	return sync.OnceValues(func() (*resolve.Session, error) {
		session, err := parent()
		if err != nil {
			return nil, err
		}
		if len(objects) == 0 {
			return session.Clone(), nil
		}
		return session.With(resolve.WithDefinitions(objects...))
	})
}
