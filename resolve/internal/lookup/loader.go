package lookup

import (
	"errors"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/poll"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// Loader asks the catalogs on behalf of one statement, for each object once.
type Loader struct {
	// Poller has the statement's context.
	poll.Poller
	// Outage is the first catalog that could not be asked.
	Outage *Outage
	// Relations are the tables and views that came from a cache, and so may be stale.
	Relations []Loaded

	answers map[loadKey]answer
}

// Outage is a catalog that could not be asked, and the cause.
type Outage struct {
	Catalog string
	Err     error
}

// Loaded is an object and the catalog that it came from.
type Loaded struct {
	Store  *state.Store
	Object *catalog.Object
}

type loadKey struct {
	store *state.Store
	class catalog.Class
	name  string
}

type answer struct {
	object *catalog.Object
	err    error
}

// Load returns the object at an address. An outage is recorded, and
// gives the status Failed.
func (e *Env) Load(class catalog.Class, at Address) (*catalog.Object, Status) {
	object, err := e.ask(class, at)
	return object, e.Loader.judge(at.Store, err)
}

// List returns what a namespace holds, sorted by name.
func (e *Env) List(class catalog.Class, at Address) ([]catalog.Entry, Status) {
	entries, err := at.Store.List(e.Loader.Context, e.State.Mode, class, at.Key)
	return entries, e.Loader.judge(at.Store, err)
}

// peek is Load for a question that the answer does not depend on: an outage is not recorded.
func (e *Env) peek(class catalog.Class, at Address) (*catalog.Object, Status) {
	object, err := e.ask(class, at)
	if err != nil && !state.IsAnswer(err) {
		return nil, Unknown
	}
	return object, e.Loader.judge(at.Store, err)
}

func (e *Env) ask(class catalog.Class, at Address) (*catalog.Object, error) {
	l := e.Loader
	if e.Asked != nil {
		*e.Asked = append(*e.Asked, state.ObjectKey(at.Full()))
	}
	if at.Store.Source == nil {
		return at.Store.Load(l.Context, e.State.Mode, class, at.Key)
	}
	if l.Outage != nil && l.Outage.Catalog == at.Store.Name {
		return nil, l.Outage.Err
	}
	key := loadKey{at.Store, class, at.Key.Quoted()}
	known, ok := l.answers[key]
	if !ok {
		known.object, known.err = at.Store.Load(l.Context, e.State.Mode, class, at.Key)
		if l.answers == nil {
			l.answers = map[loadKey]answer{}
		}
		l.answers[key] = known
		if known.err == nil && class == catalog.Relations && at.Store.MayBeStale(l.Context, known.object) {
			l.Relations = append(l.Relations, Loaded{at.Store, known.object})
		}
	}
	return known.object, known.err
}

func (l *Loader) judge(store *state.Store, err error) Status {
	switch {
	case err == nil:
		return Found
	case errors.Is(err, catalog.ErrNotFound):
		return Missing
	case errors.Is(err, catalog.ErrUnknown):
		return Unknown
	}
	if l.Outage == nil {
		l.Outage = &Outage{Catalog: store.Name, Err: err}
	}
	return Failed
}
