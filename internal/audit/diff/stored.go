package diff

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/replay"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// storedObject is a view or function, or a relation whose kind only loading it would tell.
type storedObject struct {
	name string
	kind resolve.Kind
}

// inspection is one object to bind on both sides.
type inspection struct {
	storedObject
	place         audit.Place
	before, after *resolve.Session
}

type inspected struct {
	inspection
	hasBody bool
	changes []Change
	failure *resolve.Error
}

// diffStored binds every stored view and function on both sides, whether or not
// a file refers to it. One without a frozen path follows a new default at once
// (Z3), and a frozen path does not keep out a new namesake (Z2).
func (d *Diff) diffStored(ctx context.Context, world *audit.World) (*batch, error) {
	b := d.newBatch()
	var all []inspection
	for job := range d.Before {
		planned, err := d.plan(ctx, b, world, job)
		if err != nil {
			return nil, err
		}
		all = append(all, planned...)
	}
	counted, seen := map[storedObject]bool{}, map[identity]bool{}
	return b, audit.InOrder(ctx, slices.Values(all), func(i inspection) (inspected, error) {
		return i.run(ctx), ctx.Err()
	}, func(r inspected) error {
		if r.failure != nil {
			b.miss(report.Diagnostic{Severity: report.Error, Code: replay.CatalogFailed, Message: r.name + ": " + r.failure.Message}, audit.Origin{})
		}
		if r.hasBody && !counted[r.storedObject] {
			counted[r.storedObject] = true
			b.Stored++
		}
		fresh := map[identity]bool{}
		r.changes = slices.DeleteFunc(r.changes, func(c Change) bool {
			fresh[c.identity()] = true
			return seen[c.identity()]
		})
		maps.Copy(seen, fresh)
		b.record(r.changes, audit.Origin{}, false, func(*Change) place { return place{Place: r.place, stored: true} })
		return nil
	})
}

// plan lists what to inspect in a job's world. Where a checked file supersedes
// a deployed object, both are inspected, since either may be the one in use.
func (d *Diff) plan(ctx context.Context, b *batch, world *audit.World, job int) ([]inspection, error) {
	before, err := world.Whole(d.Before[job])
	if err != nil {
		return nil, err
	}
	after, err := world.Whole(d.After[job])
	if err != nil {
		return nil, err
	}
	deployed, reviewed := placesOf(d.Deployed), placesOf(world.Objects)
	for _, name := range d.Before[job].Catalogs() {
		if c := d.Before[job].Catalog(name); c != nil && name != "system" {
			if err := b.listStored(ctx, c, path.Name{name}, deployed); err != nil {
				b.miss(report.Diagnostic{Severity: report.Error, Code: replay.CatalogFailed,
					Message: "the views and functions of catalog " + name + " could not be listed: " + err.Error()}, audit.Origin{})
			}
		}
	}
	var planned []inspection
	for object, at := range deployed {
		if _, superseded := reviewed[object]; superseded {
			planned = append(planned, inspection{object, at, d.Before[job], d.After[job]})
		} else {
			planned = append(planned, inspection{object, at, before, after})
		}
	}
	for object, at := range reviewed {
		planned = append(planned, inspection{object, at, before, after})
	}
	slices.SortStableFunc(planned, func(a, b inspection) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.kind, b.kind))
	})
	return planned, nil
}

func placesOf(definitions []audit.Definition) map[storedObject]audit.Place {
	places := map[storedObject]audit.Place{}
	for _, d := range definitions {
		if d.Object.Body != nil {
			places[storedObject{audit.FullName(d.Definition), kindOf(d.Object.Kind.Class())}] = d.Place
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
func (b *batch) listStored(ctx context.Context, c catalog.Catalog, schema path.Name, found map[storedObject]audit.Place) error {
	traits, depth := c.Traits(), len(schema)-1
	isLeaf := traits.Depth == 0 || depth == traits.Depth
	for class, wanted := range []bool{
		catalog.Namespaces: (traits.Views || traits.Functions) && (traits.Depth == 0 || depth < traits.Depth),
		catalog.Relations:  traits.Views && isLeaf,
		catalog.Functions:  (traits.Functions || traits.TableFunctions) && isLeaf,
	} {
		if !wanted {
			continue
		}
		entries, err := c.List(ctx, catalog.Class(class), schema[1:])
		if errors.Is(err, catalog.ErrUnknown) {
			b.StoredInPart = true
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
				found[object] = audit.Place{}
			}
		}
	}
	return nil
}

func (i inspection) run(ctx context.Context) inspected {
	r := inspected{inspection: i}
	kind := i.kind
	before := i.bind(ctx, i.before, kind)
	if len(before.Errors) > 0 && before.Errors[0].Condition == "NOT_A_SCALAR_FUNCTION" && len(before.Bindings) <= 1 {
		kind = resolve.TableFunction
		before = i.bind(ctx, i.before, kind)
	}
	if r.failure = audit.Unanswered(before); r.failure != nil || len(before.Bindings) == 0 {
		return r
	}
	if object := before.Bindings[0].Object; object == nil || object.Body == nil {
		return r
	}
	after := i.bind(ctx, i.after, kind)
	if r.hasBody, r.failure = true, audit.Unanswered(after); r.failure != nil {
		return r
	}
	// An object that is gone breaks only those who use it, and they are compared themselves.
	if len(after.Bindings) > 0 && after.Bindings[0].Target == before.Bindings[0].Target {
		r.changes = Compare(before, after, false)
	}
	for j := range r.changes {
		r.changes[j].Span = resolve.Span{}
	}
	return r
}

func (i inspection) bind(ctx context.Context, session *resolve.Session, kind resolve.Kind) *resolve.Result {
	return audit.Settled(session.Inspect(ctx, kind, i.name, resolve.Trace()))
}
