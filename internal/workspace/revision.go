package workspace

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// revision is what a change does to the objects that the checked files define. Those that it
// touches are pinned on both sides, so that no file's CREATE can undo the change or anticipate it.
type revision struct {
	// objects are the files' versions.
	objects []Definition
	touched map[objectKey]bool
	// borrowed holds the objects that a migration finds as the files have them, for lack of a deployed version.
	borrowed map[objectKey]*catalog.Object
	// ahead holds those whose files show the change already, and so do not tell what it starts from.
	ahead map[objectKey]bool
	// outage says that a catalog could not be asked, so that none of this can be relied on.
	outage error
}

func newRevision(objects []Definition) *revision {
	return &revision{objects: objects, touched: map[objectKey]bool{}, borrowed: map[objectKey]*catalog.Object{}, ahead: map[objectKey]bool{}}
}

// Load returns a session's version of an object, by its full name. Any error but catalog.ErrNotFound means that it cannot be told.
func Load(ctx context.Context, session *resolve.Session, class catalog.Class, name path.Name) (*catalog.Object, error) {
	holder := session.Catalog(name[0])
	if holder == nil {
		return nil, catalog.ErrUnknown
	}
	return holder.Load(ctx, class, name[1:])
}

// load is [Load], and keeps the first outage.
func (r *revision) load(ctx context.Context, session *resolve.Session, d resolve.Definition) (*catalog.Object, error) {
	object, err := Load(ctx, session, d.Object.Kind.Class(), FullName(d))
	if r.outage == nil && err != nil && !errors.Is(err, catalog.ErrNotFound) && !errors.Is(err, catalog.ErrUnknown) {
		r.outage = &resolve.CatalogError{Catalog: d.Catalog, Err: err}
	}
	return object, err
}

// redeploy takes in a new snapshot or a new version of the init files. Only a snapshot proves that an object is absent.
func (r *revision) redeploy(ctx context.Context, before, after *resolve.Session, isSnapshot bool) {
	for _, d := range r.objects {
		was, wasErr := r.load(ctx, before, d.Definition)
		now, nowErr := r.load(ctx, after, d.Definition)
		provesAbsent := isSnapshot && errors.Is(nowErr, catalog.ErrNotFound) && !errors.Is(wasErr, catalog.ErrNotFound)
		if provesAbsent || !reflect.DeepEqual(was, now) {
			key := keyOf(d.Definition)
			r.touched[key] = true
			r.ahead[key] = sameDefinition(d.Object, now)
		}
	}
}

// sameDefinition leaves aside where and under which path an object was created. The second may be nil.
func sameDefinition(a, b *catalog.Object) bool {
	if b == nil || a.Kind != b.Kind || !slices.EqualFunc(a.Columns, b.Columns, sameColumn) {
		return false
	}
	return a.Body == nil || b.Body == nil || a.Body.SQL == b.Body.SQL
}

// borrow returns the files' objects that a migration has to find beside what is deployed.
func (r *revision) borrow(ctx context.Context, deployed *resolve.Session) (borrowed []resolve.Definition) {
	for _, d := range r.objects {
		key := keyOf(d.Definition)
		if object, _ := r.load(ctx, deployed, d.Definition); !r.touched[key] && (object == nil || d.claim == alters) {
			r.borrowed[key] = d.Object
			borrowed = append(borrowed, d.Definition)
		}
	}
	return borrowed
}

// migrate takes in a migration, and returns the borrowed objects that it left alone.
func (r *revision) migrate(ctx context.Context, before, after *resolve.Session) (unused []resolve.Definition) {
	for _, d := range r.objects {
		key := keyOf(d.Definition)
		was, _ := r.load(ctx, before, d.Definition)
		now, _ := r.load(ctx, after, d.Definition)
		if r.ahead[key] || !reflect.DeepEqual(was, now) {
			r.touched[key] = true
		} else if r.borrowed[key] != nil {
			unused = append(unused, d.Definition)
		}
	}
	return unused
}

// pin returns the two sides with the touched objects pinned. Before the change one is
// as it is deployed, or if nothing shows that, as the files have it.
func (r *revision) pin(ctx context.Context, before, after *resolve.Session) (_, _ *resolve.Session) {
	var touched, fromFiles []resolve.Definition
	for _, d := range r.objects {
		key := keyOf(d.Definition)
		if !r.touched[key] {
			continue
		}
		touched = append(touched, d.Definition)
		if deployed, _ := r.load(ctx, before, d.Definition); !r.ahead[key] && (deployed == nil || r.borrowed[key] != nil) {
			fromFiles = append(fromFiles, d.Definition)
		}
	}
	pinned := resolve.WithPremise(resolve.Pinned, touched...)
	return with(before, resolve.WithDefinitions(fromFiles...), pinned), with(after, pinned)
}

// with applies options that are made from what statements have defined, which none refuses.
func with(session *resolve.Session, options ...resolve.Option) *resolve.Session {
	changed, _ := session.With(options...)
	return changed
}
