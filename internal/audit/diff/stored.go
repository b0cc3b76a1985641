package diff

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// storedObject is a view or function, or a relation whose kind only loading it would tell.
type storedObject struct {
	name string
	kind resolve.Kind
}

func (o storedObject) compare(other storedObject) int {
	return cmp.Or(cmp.Compare(o.name, other.name), cmp.Compare(o.kind, other.kind))
}

// inspection is one object to bind on both sides.
type inspection struct {
	storedObject
	place         diag.Place
	before, after *resolve.Session
}

// inspected is what an inspection found.
type inspected struct {
	inspection
	hasBody bool
	body    string
	changes []Change
	failure *resolve.Error
}

// inspectionsAtOnce bounds the changes that wait in memory for their turn.
const inspectionsAtOnce = 256

// stored binds every stored view and function on both sides, whether or not
// a file refers to it. One without a frozen path follows a new default at once
// (Z3), and a frozen path does not keep out a new namesake (Z2). No other batch is under way.
func (b *batch) stored(ctx context.Context) {
	var all []inspection
	for job := range b.summary.Sides.Before {
		all = append(all, b.plan(ctx, b.summary.Sides, job)...)
	}
	b.inspect(ctx, all)
}

func (b *batch) inspect(ctx context.Context, all []inspection) {
	counted, seen := map[storedObject]bool{}, map[identity]bool{}
	for some := range slices.Chunk(all, inspectionsAtOnce) {
		for _, found := range iter.Map(some, func(i *inspection) inspected { return i.run(ctx, b.summary.Sides) }) {
			if found.failure != nil {
				b.missStored(found.name + ": " + found.failure.Message)
			}
			if found.hasBody {
				counted[found.storedObject] = true
			}
			// A body that several objects reach is reported once.
			fresh := slices.DeleteFunc(found.changes, func(c Change) bool { return seen[c.identity()] })
			for _, c := range fresh {
				seen[c.identity()] = true
			}
			b.record(fresh, func(int) diag.Place { return found.place }, diag.Origin{}, storedBody{found.name + found.body, found.place.Position}, "")
		}
	}
	b.summary.Stored += len(counted)
}

func (b *batch) missStored(message string) {
	b.miss(diag.Diagnostic{Severity: diag.Error, Code: workspace.CatalogFailed, Message: message})
}

// plan lists what to inspect in a job's world. Where a checked file supersedes
// a deployed object, both are inspected, since either may be the one in use.
func (b *batch) plan(ctx context.Context, sides *workspace.Sides, job int) []inspection {
	before, after := sides.Worlds[oldSide].Whole()[job], sides.Worlds[newSide].Whole()[job]
	deployed, reviewed := placesOf(sides.Deployed), placesOf(sides.Worlds[oldSide].Objects())
	for _, name := range sides.Before[job].Catalogs() {
		if c := sides.Before[job].Catalog(name); c != nil && name != "system" {
			if err := b.listStored(ctx, c, path.Name{name}, deployed); err != nil {
				b.missStored("the views and functions of catalog " + name + " could not be listed: " + err.Error())
			}
		}
	}
	var planned []inspection
	for object, at := range deployed {
		if _, superseded := reviewed[object]; superseded {
			planned = append(planned, inspection{object, at, sides.Before[job], sides.After[job]})
		} else {
			planned = append(planned, inspection{object, at, before, after})
		}
	}
	for object, at := range reviewed {
		planned = append(planned, inspection{object, at, before, after})
	}
	slices.SortStableFunc(planned, func(a, b inspection) int { return a.compare(b.storedObject) })
	return planned
}

func placesOf(definitions []workspace.Definition) map[storedObject]diag.Place {
	places := map[storedObject]diag.Place{}
	for _, d := range definitions {
		if d.Object.Body != nil {
			places[storedObject{workspace.FullName(d.Definition).String(), kindOf(d.Object.Kind.Class())}] = d.Place
		}
	}
	return places
}

func kindOf(class catalog.Class) resolve.Kind {
	if class == catalog.Relations {
		return resolve.View
	}
	return resolve.Function
}

// listStored adds what may have a body, in a schema and those below it. The schema's name starts with its catalog.
func (b *batch) listStored(ctx context.Context, c catalog.Catalog, schema path.Name, found map[storedObject]diag.Place) error {
	traits, depth := c.Traits(), len(schema)-1
	anyDepth, hasFunctions := traits.Depth == 0, traits.Functions || traits.TableFunctions
	isLeaf, isBranch := anyDepth || depth == traits.Depth, anyDepth || depth < traits.Depth
	for class, wanted := range []bool{
		catalog.Namespaces: isBranch && (traits.Views || traits.Functions),
		catalog.Relations:  isLeaf && traits.Views,
		catalog.Functions:  isLeaf && hasFunctions,
	} {
		if !wanted {
			continue
		}
		entries, err := c.List(ctx, catalog.Class(class), schema[1:])
		if errors.Is(err, catalog.ErrUnknown) {
			b.summary.StoredInPart = true
		} else if err != nil && !errors.Is(err, catalog.ErrNotFound) {
			return err
		}
		for _, entry := range entries {
			object := storedObject{schema.Child(entry.Name).String(), kindOf(catalog.Class(class))}
			if catalog.Class(class) == catalog.Namespaces {
				if err := b.listStored(ctx, c, schema.Child(entry.Name), found); err != nil {
					return err
				}
			} else if _, listed := found[object]; !listed && entry.Kind != catalog.Table {
				found[object] = diag.Place{}
			}
		}
	}
	return nil
}

func (i inspection) run(ctx context.Context, sides *workspace.Sides) inspected {
	r, kind := inspected{inspection: i}, i.kind
	before := i.bind(ctx, i.before, kind)
	if len(before.Errors) > 0 && before.Errors[0].Condition == sqlerr.NotAScalarFunction && len(before.Bindings) <= 1 {
		kind = resolve.TableFunction
		before = i.bind(ctx, i.before, kind)
	}
	r.failure = workspace.Failure(before)
	if r.failure != nil || len(before.Bindings) == 0 {
		return r
	}
	if object := before.Bindings[0].Object; object == nil || object.Body == nil {
		return r
	}
	after := i.bind(ctx, i.after, kind)
	r.hasBody, r.body, r.failure = true, before.Bindings[0].Object.Body.SQL, workspace.Failure(after)
	if r.failure != nil {
		return r
	}
	// An object that is gone breaks only those who use it, and they are compared themselves.
	if len(after.Bindings) > 0 && slices.Equal(after.Bindings[0].Target, before.Bindings[0].Target) {
		r.changes = Compare(before, after, false)
		if isRedefined(before.Bindings[0].Object, after.Bindings[0].Object) {
			// Nor do the columns of a new definition matter but to those who use them.
			r.changes = slices.DeleteFunc(r.changes, func(c Change) bool { return c.Was == nil && c.Effect != Broken })
		}
		r.changes = append(r.changes, altered(sides, after)...)
	}
	for j := range r.changes {
		r.changes[j].Span = resolve.Span{}
	}
	return r
}

func isRedefined(before, after *catalog.Object) bool {
	sameName := func(a, b catalog.Column) bool { return a.Name == b.Name }
	return after == nil || after.Body == nil || after.Body.SQL != before.Body.SQL || !slices.EqualFunc(before.Columns, after.Columns, sameName)
}

func (i inspection) bind(ctx context.Context, session *resolve.Session, kind resolve.Kind) *resolve.Result {
	return workspace.WithFailure(session.Inspect(ctx, kind, i.name, resolve.Trace(), resolve.Comparable()))
}
