package state

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

// maxJournal is how long a journal grows before it is worth dropping.
const maxJournal = 1000

// WithShortJournals returns the state less any long journal. Only the branches of one statement are ever joined.
func (s *State) WithShortJournals() *State {
	for _, store := range s.stores {
		if store.journal.count() > maxJournal {
			trimmed := *store
			trimmed.journal = nil
			s = s.Copy()
			s.putStore(&trimmed)
		}
	}
	return s
}

// entry is a name in a store's journal, whose object has changed, and through previous all those before it.
type entry struct {
	class    catalog.Class
	name     path.Name
	number   int
	previous *entry
}

func (e *entry) count() int {
	if e == nil {
		return 0
	}
	return e.number
}

func (e *entry) then(class catalog.Class, name path.Name) *entry {
	return &entry{class, name, e.count() + 1, e}
}

// since returns each name that changed in either of two journals since they parted, the earliest first.
func (e *entry) since(other *entry) (entries []*entry) {
	type name struct {
		class catalog.Class
		text  string
	}
	seen := map[name]bool{}
	for e != other {
		if e.count() < other.count() {
			e, other = other, e
		}
		if key := (name{e.class, e.name.Quoted()}); !seen[key] {
			seen[key], entries = true, append(entries, e)
		}
		e = e.previous
	}
	slices.Reverse(entries)
	return entries
}
