package path_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
)

func newExpander() *path.Expander {
	return path.NewExpander(parser.ParsePath, path.New(path.Name{"system", "builtin"}))
}

func ExampleExpander() {
	expanded, err := newExpander().Expand("spark_catalog.utils, DEFAULT_PATH", path.SessionSecond)
	fmt.Println(expanded, err)
	// Output: spark_catalog.utils, system.builtin, system.session, CURRENT_SCHEMA <nil>
}

func TestNamesAreQuotedOnlyWhereNeeded(t *testing.T) {
	name := path.Name{"lake", "_q1", "2024", "a.b", "a`b", "größe", ""}
	assert.Equal(t, "lake._q1.`2024`.`a.b`.`a``b`.`größe`.``", name.String())
	assert.Equal(t, "`lake`.`_q1`", name[:2].Quoted())
}

func TestChildLeavesItsParentAlone(t *testing.T) {
	name := path.Name{"a", "b", "c"}
	assert.Equal(t, path.Name{"a", "b", "x"}, name[:2].Child("x"))
	assert.Equal(t, "c", name.Last())
}

func TestDuplicate(t *testing.T) {
	upper := path.Name{"A", "B"}
	entry, found := path.New(path.Name{"a", "b"}, nil, path.Name{"a.b"}, upper).Duplicate(false)
	assert.True(t, found)
	assert.Equal(t, upper, entry)

	_, found = path.New(path.Name{"a", "b"}, nil, upper).Duplicate(true)
	assert.False(t, found)

	entry, found = path.New(nil, upper, nil).Duplicate(true)
	assert.True(t, found)
	assert.Nil(t, entry)
}

func TestCachedExpanderAgreesWithAFreshOne(t *testing.T) {
	texts := []string{"", "a.b", "a.b, DEFAULT_PATH", "DEFAULT_PATH, DEFAULT_PATH", "SYSTEM_PATH, current_schema", "PATH", "a", "a.b,"}
	r, cached := rand.New(rand.NewPCG(1, 2)), newExpander()
	for range 2000 {
		text := strings.Repeat(" ", r.IntN(2)) + texts[r.IntN(len(texts))] + strings.Repeat("\n", r.IntN(2))
		order := path.SessionOrder(r.IntN(3))
		want, wantErr := newExpander().Expand(text, order)
		got, err := cached.Expand(text, order)
		require.Equal(t, want, got, text)
		require.Equal(t, wantErr, err, text)
	}
}

func TestAHitNeitherParsesNorAllocates(t *testing.T) {
	parses := 0
	e := path.NewExpander(func(text string) ([]path.Element, error) {
		parses++
		return parser.ParsePath(text)
	}, path.Path{})
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		_, _ = e.Expand("a.b, DEFAULT_PATH", path.SessionLast)
		_, _ = e.Expand("  a.b, DEFAULT_PATH ", path.SessionLast)
	}))
	assert.Equal(t, 1, parses)
}

func BenchmarkExpanderHit(b *testing.B) {
	e := newExpander()
	b.ReportAllocs()
	for b.Loop() {
		if _, err := e.Expand("spark_catalog.utils, DEFAULT_PATH", path.SessionSecond); err != nil {
			b.Fatal(err)
		}
	}
}
