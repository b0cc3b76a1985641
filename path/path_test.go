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

func TestSet(t *testing.T) {
	byDefault, stored := path.New(path.Name{"d", "e"}, nil), path.New(path.Name{"s", "t"})
	for _, test := range []struct {
		list          string
		stored        *path.Path
		caseSensitive bool
		want          string
	}{
		{list: "a.b, DEFAULT_PATH, SYSTEM_PATH", want: "a.b, d.e, CURRENT_SCHEMA, system.builtin [0 1 1 2] -1"},
		{list: "PATH", want: "d.e, CURRENT_SCHEMA [0 0] -1"},
		{list: "PATH, DEFAULT_PATH", stored: &stored, want: "s.t, d.e, CURRENT_SCHEMA [0 1 1] -1"},
		{list: "a.b.c, `a.b`.c, A.B.C, a.b.c", want: "a.b.c, `a.b`.c, A.B.C, a.b.c [0 1 2 3] 2"},
		{list: "a.b, A.B", caseSensitive: true, want: "a.b, A.B [0 1] -1"},
		{list: "CURRENT_SCHEMA, DEFAULT_PATH", want: "CURRENT_SCHEMA, d.e, CURRENT_SCHEMA [0 1 1] 2"},
		{list: "PATH, PATH, PATH", stored: &stored, want: "s.t, s.t [0 1] 1"},
	} {
		elements, err := parser.ParsePath(test.list)
		require.NoError(t, err)
		set := newExpander().Set(elements, byDefault, test.stored, test.caseSensitive)
		assert.Equal(t, test.want, fmt.Sprint(set.Path, set.Sources, set.Duplicate), test.list)
	}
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
