package state

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

func TestTakingBackOneObjectLeavesTheOthersShared(t *testing.T) {
	base := New()
	whole := base.Copy()
	own := &catalog.Object{Kind: catalog.View, Name: path.Name{"db", "own"}}
	other := &catalog.Object{Kind: catalog.View, Name: path.Name{"db", "Other"}}
	whole.Define(UnknownStore("lake"), own, other)

	part := whole.Copy()
	part.Undefine(base, "lake", own)
	assert.Nil(t, part.Store("lake").own(catalog.Relations, own.Name))
	shared := whole.Store("lake").own(catalog.Relations, other.Name)
	require.NotNil(t, shared)
	assert.Same(t, shared, part.Store("lake").own(catalog.Relations, other.Name))

	part.Undefine(base, "lake", other)
	assert.Nil(t, part.Store("lake"), "only those objects declared it")
}
