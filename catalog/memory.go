package catalog

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/benbjohnson/immutable"

	"sqlpath.example/sqlpath.git/path"
)

// Memory is an immutable catalog held in memory. [Memory.With] and
// [Memory.Without] return a changed catalog that shares storage with the old
// one, at a cost that hardly depends on its size.
type Memory struct {
	traits Traits
	root   *folder
}

// folder is a namespace; the root has no object.
type folder struct {
	object   *Object
	children *immutable.Map[string, *folder]
	objects  [Procedures + 1]*immutable.Map[string, *Object]
}

var (
	hashSeed    = maphash.MakeSeed()
	noObjects   = immutable.NewMap[string, *Object](nameHasher{})
	emptyFolder = folder{
		children: immutable.NewMap[string, *folder](nameHasher{}),
		objects:  [...]*immutable.Map[string, *Object]{noObjects, noObjects, noObjects, noObjects},
	}
)

type nameHasher struct{}

func (nameHasher) Hash(name string) uint32 { return uint32(maphash.String(hashSeed, name)) }
func (nameHasher) Equal(a, b string) bool  { return a == b }

// NewMemory returns a catalog with the given traits and objects.
func NewMemory(traits Traits, objects ...*Object) *Memory {
	return (&Memory{traits: traits, root: &emptyFolder}).With(objects...)
}

// Traits implements [Catalog].
func (m *Memory) Traits() Traits { return m.traits }

// Load implements [Catalog].
func (m *Memory) Load(_ context.Context, class Class, name path.Name) (*Object, error) {
	if class == Namespaces {
		if f := m.folder(name); f != nil && f.object != nil {
			return f.object, nil
		}
	} else if f := m.folder(name.Parent()); f != nil {
		if object, ok := f.objects[class].Get(m.key(name.Last())); ok {
			return object, nil
		}
	}
	return nil, ErrNotFound
}

// List implements [Catalog].
func (m *Memory) List(_ context.Context, class Class, namespace path.Name) ([]Entry, error) {
	f := m.folder(namespace)
	if f == nil {
		return nil, ErrNotFound
	}
	var entries []Entry
	if class == Namespaces {
		for it := f.children.Iterator(); !it.Done(); {
			_, child, _ := it.Next()
			entries = append(entries, Entry{Name: child.object.Name.Last(), Kind: Namespace})
		}
	}
	for it := f.objects[class].Iterator(); !it.Done(); {
		_, object, _ := it.Next()
		entries = append(entries, Entry{Name: object.Name.Last(), Kind: object.Kind})
	}
	return entries, nil
}

// IsEmpty reports whether a namespace holds no object and no other namespace.
func (m *Memory) IsEmpty(namespace path.Name) bool {
	f := cmp.Or(m.folder(namespace), &emptyFolder)
	holdsAny := func(objects *immutable.Map[string, *Object]) bool { return objects.Len() > 0 }
	return f.children.Len() == 0 && !slices.ContainsFunc(f.objects[:], holdsAny)
}

// With returns the catalog with the objects added, each replacing any
// namesake of its class. Missing namespaces are created on the way.
func (m *Memory) With(objects ...*Object) *Memory {
	root := m.root
	for rest := m.asStored(objects); len(rest) > 0; {
		// Neighbours in one folder share one copy of the folders above them.
		namespace, count := folderOf(rest[0]), 1
		for count < len(rest) && slices.Equal(folderOf(rest[count]), namespace) {
			count++
		}
		root = m.edit(root, namespace, 0, func(f *folder) {
			for _, object := range rest[:count] {
				m.put(f, object)
			}
		})
		rest = rest[count:]
	}
	return &Memory{traits: m.traits, root: root}
}

// folderOf names the folder that holds an object, which for a namespace is its own.
func folderOf(object *Object) path.Name {
	if object.Kind == Namespace {
		return object.Name
	}
	return object.Name.Parent()
}

func (m *Memory) put(f *folder, object *Object) {
	if object.Kind == Namespace {
		f.object = object
		return
	}
	class := object.Kind.Class()
	f.objects[class] = f.objects[class].Set(m.key(object.Name.Last()), object)
}

// Without returns the catalog less one object, or less a namespace and all that it holds.
func (m *Memory) Without(class Class, name path.Name) *Memory {
	if m.folder(name.Parent()) == nil {
		return m
	}
	return &Memory{traits: m.traits, root: m.edit(m.root, name.Parent(), 0, func(f *folder) {
		key := m.key(name.Last())
		if class == Namespaces {
			f.children = f.children.Delete(key)
		} else {
			f.objects[class] = f.objects[class].Delete(key)
		}
	})}
}

// edit copies the folders from f down to the namespace, and changes the last.
func (m *Memory) edit(f *folder, namespace path.Name, depth int, change func(*folder)) *folder {
	edited := *f
	if depth == len(namespace) {
		change(&edited)
		return &edited
	}
	key := m.key(namespace[depth])
	child, ok := f.children.Get(key)
	if !ok {
		created := emptyFolder
		created.object = &Object{Kind: Namespace, Name: namespace[: depth+1 : depth+1]}
		child = &created
	}
	edited.children = f.children.Set(key, m.edit(child, namespace, depth+1, change))
	return &edited
}

func (m *Memory) folder(namespace path.Name) *folder {
	f := m.root
	for _, part := range namespace {
		f, _ = f.children.Get(m.key(part))
		if f == nil {
			return nil
		}
	}
	return f
}

func (m *Memory) key(part string) string {
	if m.traits.Case == ExactCase {
		return part
	}
	return strings.ToLower(part)
}

func (m *Memory) asStored(objects []*Object) []*Object {
	if m.traits.Case != LowerCase {
		return objects
	}
	stored := make([]*Object, len(objects))
	for i, object := range objects {
		stored[i] = lowerCased(object)
	}
	return stored
}

func lowerCased(object *Object) *Object {
	lowered := *object
	lowered.Name = make(path.Name, len(object.Name))
	for i, part := range object.Name {
		lowered.Name[i] = strings.ToLower(part)
	}
	return &lowered
}
