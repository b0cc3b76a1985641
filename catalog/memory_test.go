package catalog_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

func TestAddingObjectsTogetherIsAddingThemInTurn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts, kinds := []string{"a", "A", "b"}, []catalog.Kind{catalog.Namespace, catalog.Table, catalog.View, catalog.Function}
	for _, traits := range []catalog.Traits{{Case: catalog.ExactCase}, {Case: catalog.IgnoreCase}, {Case: catalog.LowerCase}} {
		for range 20 {
			objects, inTurn := make([]*catalog.Object, 30), catalog.NewMemory(traits)
			for i := range objects {
				name := make(path.Name, 1+random.IntN(3))
				for j := range name {
					name[j] = parts[random.IntN(len(parts))]
				}
				objects[i] = &catalog.Object{Kind: kinds[random.IntN(len(kinds))], Name: name}
				inTurn = inTurn.With(objects[i])
			}
			together := catalog.NewMemory(traits, objects...)
			for _, object := range objects {
				want, _ := inTurn.Load(t.Context(), object.Kind.Class(), object.Name)
				got, err := together.Load(t.Context(), object.Kind.Class(), object.Name)
				assert.NoError(t, err)
				assert.Equal(t, want, got)
			}
		}
	}
}
