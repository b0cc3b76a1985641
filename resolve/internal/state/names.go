package state

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/spelling"
	"sqlpath.example/sqlpath.git/path"
)

// Names returns what is known to be in a namespace, ready for a search by
// spelling. Unlike [Store.List], it does not go through all the names on each call.
func (s *Store) Names(ctx context.Context, class catalog.Class, namespace path.Name) spelling.Names {
	key := s.key(class, namespace)
	var own spelling.Names
	for a := s.additions; a != nil; a = a.beforeRun {
		a.once.Do(func() { a.indexRun(s) })
		own = append(own, a.run[key]...)
	}
	own = own.Only(func(name string) bool {
		object := s.own(class, namespace.Child(name))
		return object != nil && object.Name.Last() == name
	})
	if s.Source == nil {
		return own
	}
	stored := s.listed(ctx, class, namespace).Only(func(name string) bool { return !s.isDropped(class, namespace.Child(name)) })
	return slices.Concat(own, stored)
}

// addition is a name that a statement put in, and through previous all that came before it.
//
// The nth addition ends a run as long as the lowest set bit of n, as in a Fenwick
// tree. So a few runs cover all the names, and stores with a common past share their indexes.
type addition struct {
	class               catalog.Class
	name                path.Name
	number              int
	previous, beforeRun *addition

	once sync.Once
	// run holds the names by the key of their class and namespace.
	run map[string]spelling.Names
}

func (a *addition) then(object *catalog.Object) *addition {
	next := &addition{class: object.Kind.Class(), name: object.Name, number: 1, previous: a, beforeRun: a}
	if a != nil {
		next.number = a.number + 1
	}
	runStart := next.number & (next.number - 1)
	for next.beforeRun != nil && next.beforeRun.number > runStart {
		next.beforeRun = next.beforeRun.beforeRun
	}
	return next
}

func (a *addition) indexRun(s *Store) {
	byKey := map[string][]string{}
	for each := a; each != a.beforeRun; each = each.previous {
		// Adding an object also adds the namespaces around it.
		for class, name := each.class, each.name; len(name) > 0; class, name = catalog.Namespaces, name.Parent() {
			key, last := s.key(class, name.Parent()), name.Last()
			if s.Traits.Case == catalog.LowerCase {
				last = strings.ToLower(last)
			}
			byKey[key] = append(byKey[key], last)
			if len(byKey[key]) > 1 {
				break // a sibling has added them
			}
		}
	}
	a.run = make(map[string]spelling.Names, len(byKey))
	for key, names := range byKey {
		a.run[key] = spelling.Index(names)
	}
}

// listingLife is short, because a source may change at any time and tell nobody.
const listingLife = 5 * time.Second

type listing struct {
	names   spelling.Names
	expires time.Time
}

// listed returns the source's names in a namespace, or none if it cannot be asked.
func (s *Store) listed(ctx context.Context, class catalog.Class, namespace path.Name) spelling.Names {
	key := s.key(class, namespace)
	if kept, ok := s.listings.Load(key); ok && time.Now().Before(kept.(listing).expires) {
		return kept.(listing).names
	}
	entries, _ := s.Source.List(ctx, class, namespace)
	if len(entries) == 0 {
		return nil
	}
	names := IndexOf(entries)
	s.listings.Store(key, listing{names, time.Now().Add(listingLife)})
	return names
}

// IndexOf returns the names of entries, ready for a search by spelling.
func IndexOf(entries []catalog.Entry) spelling.Names {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name
	}
	return spelling.Index(names)
}
