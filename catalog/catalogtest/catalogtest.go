// Package catalogtest is the contract that every [catalog.Catalog] keeps.
package catalogtest

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

// Run tests c, which it only reads. The caller has arranged for c to hold the
// given objects, at least one of them in a namespace; c may hold others too.
//
// The kind and name of each object must match. Its columns, partition columns,
// provider, signature, body and properties, and the type of a column, are
// compared only if the given object has them.
func Run(t *testing.T, c catalog.Catalog, holds ...*catalog.Object) {
	t.Helper()
	inNamespace := slices.IndexFunc(holds, func(o *catalog.Object) bool { return o.Kind != catalog.Namespace })
	if inNamespace < 0 {
		t.Fatal("catalogtest.Run needs at least one object that is not a namespace")
	}
	s := suite{c, holds, holds[inNamespace].Name.Parent()}
	t.Run("Traits", s.traits)
	t.Run("Load", s.load)
	t.Run("List", s.list)
	t.Run("Missing", s.missing)
	t.Run("AwkwardNames", s.awkwardNames)
	t.Run("Case", s.letterCase)
	t.Run("Canceled", s.canceled)
	t.Run("Concurrent", s.concurrent)
}

type suite struct {
	catalog.Catalog
	holds     []*catalog.Object
	namespace path.Name
}

const absent = "catalogtest_absent"

func (s suite) traits(t *testing.T) {
	traits := s.Traits()
	if !reflect.DeepEqual(traits, s.Traits()) {
		t.Error("Traits gave two different answers")
	}
	held := map[catalog.Kind]bool{
		catalog.Namespace: true, catalog.Table: true, catalog.View: traits.Views, catalog.Function: traits.Functions,
		catalog.TableFunction: traits.TableFunctions, catalog.Procedure: traits.Procedures,
	}
	for _, object := range s.holds {
		if !held[object.Kind] {
			t.Errorf("Traits deny that the catalog holds a %s such as %s", object.Kind, object.Name)
		}
		if object.Kind != catalog.Namespace && traits.Depth != 0 && len(object.Name) != traits.Depth+1 {
			t.Errorf("%s is not at the depth of %d that Traits state", object.Name, traits.Depth)
		}
	}
}

func (s suite) load(t *testing.T) {
	for _, want := range s.holds {
		s.expect(t, want.Name, want)
		for namespace := want.Name.Parent(); len(namespace) > 0; namespace = namespace.Parent() {
			s.expect(t, namespace, &catalog.Object{Kind: catalog.Namespace, Name: namespace})
		}
	}
}

func (s suite) expect(t *testing.T, name path.Name, want *catalog.Object) {
	t.Helper()
	got, err := s.Load(t.Context(), want.Kind.Class(), name)
	if err != nil || got == nil {
		t.Errorf("Load(%s %s) gave no object: %v", want.Kind, name, err)
		return
	}
	for _, difference := range differences(want, got) {
		t.Errorf("Load(%s %s): %s", want.Kind, name, difference)
	}
}

func (s suite) list(t *testing.T) {
	for _, object := range s.holds {
		s.expectListed(t, object.Kind, object.Name)
		for namespace := object.Name.Parent(); len(namespace) > 0; namespace = namespace.Parent() {
			s.expectListed(t, catalog.Namespace, namespace)
		}
	}
}

func (s suite) expectListed(t *testing.T, kind catalog.Kind, name path.Name) {
	t.Helper()
	entries, err := s.List(t.Context(), kind.Class(), name.Parent())
	if err != nil {
		t.Errorf("List(%s), for the %s %s: %v", name.Parent(), kind, name, err)
		return
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e catalog.Entry) bool { return e.Name != name.Last() })
	if len(entries) != 1 || entries[0].Kind != "" && entries[0].Kind != kind {
		t.Errorf("List(%s) has %v, want the %s %s once", name.Parent(), entries, kind, name.Last())
	}
}

func (s suite) missing(t *testing.T) {
	noNamespace := s.namespace.Parent().Child(absent)
	s.expectMiss(t, catalog.Namespaces, noNamespace)
	for _, class := range []catalog.Class{catalog.Relations, catalog.Functions, catalog.Procedures} {
		s.expectMiss(t, class, s.namespace.Child(absent))
		s.expectMiss(t, class, noNamespace.Child(absent))
		s.expectMiss(t, class, s.namespace.Child(absent).Child(absent))
		s.expectMiss(t, class, path.Name{absent})
	}
	if entries, err := s.List(t.Context(), catalog.Relations, noNamespace); !errors.Is(err, catalog.ErrNotFound) {
		t.Errorf("List(%s) = %v, %v; want ErrNotFound", noNamespace, entries, err)
	}
}

// expectMiss lets a catalog say that it cannot know about routines: many sources do not list them.
func (s suite) expectMiss(t *testing.T, class catalog.Class, name path.Name) {
	t.Helper()
	object, err := s.Load(t.Context(), class, name)
	isRoutine := class == catalog.Functions || class == catalog.Procedures
	missed := errors.Is(err, catalog.ErrNotFound) || isRoutine && errors.Is(err, catalog.ErrUnknown)
	if object != nil || !missed {
		t.Errorf("Load(class %d, %s) = %v, %v; want ErrNotFound", class, name, object, err)
	}
}

// awkwardNames asks for names that find an object, or break the request, unless they travel as data.
func (s suite) awkwardNames(t *testing.T) {
	names := []string{"a b", "it's", `a"b`, "a`b", "a+b", "a;b", "naïve_表", "*", "%", "x' OR '1'='1"}
	for _, object := range s.holds {
		last := object.Name.Last()
		if object.Kind == catalog.Table {
			names = append(names, last+"?x=1", last+"#x", last+"%", last+"*", last+",x", "x/../"+last)
			break
		}
	}
	for _, name := range names {
		s.expectMiss(t, catalog.Relations, s.namespace.Child(name))
		s.expectMiss(t, catalog.Namespaces, s.namespace.Parent().Child(name))
	}
}

func (s suite) letterCase(t *testing.T) {
	rule := s.Traits().Case
	for _, object := range s.holds {
		last := object.Name.Last()
		if rule == catalog.LowerCase && last != strings.ToLower(last) {
			t.Errorf("%s is not in the lower case that Traits state", object.Name)
		}
		upper := object.Name.Parent().Child(strings.ToUpper(last))
		switch {
		case slices.ContainsFunc(s.holds, func(o *catalog.Object) bool { return slices.Equal(o.Name, upper) }):
		case rule == catalog.ExactCase:
			s.expectMiss(t, object.Kind.Class(), upper)
		default:
			s.expect(t, upper, object)
		}
	}
}

func (s suite) canceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, object := range s.holds {
		if _, err := s.Load(ctx, object.Kind.Class(), object.Name); err != nil && !errors.Is(err, context.Canceled) {
			t.Errorf("Load(%s) with a canceled context: %v; want the object or context.Canceled", object.Name, err)
		}
		s.expect(t, object.Name, object)
	}
}

func (s suite) concurrent(t *testing.T) {
	const readers = 4
	var group sync.WaitGroup
	for range readers {
		group.Go(func() {
			for _, object := range s.holds {
				s.expect(t, object.Name, object)
			}
			s.expectListed(t, s.holds[0].Kind, s.holds[0].Name)
		})
	}
	group.Wait()
}
