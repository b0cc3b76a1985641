package workspace

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

type quiet struct{}

func (quiet) Statement(*Statement)       {}
func (quiet) Diagnostic(diag.Diagnostic) {}

// settled opens one file for each script, in that order.
func settled(t *testing.T, init string, scripts ...string) (*Workspace, *World) {
	folder := t.TempDir()
	var names []string
	for i, sql := range append([]string{init}, scripts...) {
		names = append(names, filepath.Join(folder, fmt.Sprint(i, ".sql")))
		require.NoError(t, os.WriteFile(names[i], []byte(sql), 0o600))
	}
	w, err := Open(&Starter{Init: quiet{}}, Options{Paths: names[1:], Settings: Settings{InitFiles: names[:1]}, NoProject: true})
	require.NoError(t, err)
	sides, err := w.Start(t.Context())
	require.NoError(t, err)
	return w, sides.Worlds[0]
}

func relation(t *testing.T, session *resolve.Session, name string) *catalog.Object {
	b, _ := session.Relation(t.Context(), name)
	return b.Object
}

func TestEachUnitSeesEveryObjectButItsOwn(t *testing.T) {
	var scripts []string
	for i := range 40 {
		scripts = append(scripts, fmt.Sprintf("CREATE TABLE t%d (a INT)", i))
	}
	w, world := settled(t, "", scripts...)
	for i, unit := range w.Units {
		session := world.sessionOf(unit, false)
		for other := range w.Units {
			assert.Equal(t, other != i, relation(t, session, fmt.Sprint("t", other)) != nil, "t%d from unit %d", other, i)
		}
		_, err := session.Exec(t.Context(), "CREATE TEMPORARY VIEW mine AS SELECT 1")
		require.NoError(t, err, "no two units share a session")
	}
}

func TestAUnitMeetsNoTraceOfItsOwnWork(t *testing.T) {
	w, world := settled(t, "CREATE SCHEMA old; CREATE TABLE old.t (deployed INT)",
		"CREATE TABLE old.t (reviewed INT); CREATE SCHEMA made; CREATE TABLE made.t (a INT); CREATE TABLE implied.t (a INT); CREATE TABLE lake.db.t (a INT)",
		"SELECT 1")
	own, other := world.sessionOf(w.Units[0], false), world.sessionOf(w.Units[1], false)
	assert.Equal(t, "deployed", relation(t, own, "old.t").Columns[0].Name)
	assert.Equal(t, "reviewed", relation(t, other, "old.t").Columns[0].Name)
	assert.NotContains(t, own.Catalogs(), "lake")
	assert.Contains(t, other.Catalogs(), "lake")
	for _, schema := range []string{"made", "implied"} {
		_, err := own.Catalog("spark_catalog").Load(t.Context(), catalog.Namespaces, path.Name{schema})
		assert.ErrorIs(t, err, catalog.ErrUnknown, schema)
		_, err = other.Catalog("spark_catalog").Load(t.Context(), catalog.Namespaces, path.Name{schema})
		assert.NoError(t, err, schema)
	}
}

func TestColumnsReachTheEndOfAChainInAnyOrder(t *testing.T) {
	const length = 3 * maxSurveys
	scripts, all := []string{"CREATE TABLE s.t0 (id INT)"}, "CREATE VIEW s.last AS SELECT * FROM s.t0"
	for i := 1; i < length; i++ {
		scripts = append(scripts, fmt.Sprintf("CREATE TABLE s.t%d AS SELECT * FROM s.t%d", i, i-1))
		all += fmt.Sprintf(" UNION ALL SELECT * FROM s.t%d", i)
	}
	scripts = append(scripts, all)
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(scripts), func(i, j int) { scripts[i], scripts[j] = scripts[j], scripts[i] })
	for _, init := range []string{"", "CREATE SCHEMA s"} {
		_, world := settled(t, init, scripts...)
		require.Len(t, world.Objects(), length+1)
		for _, d := range world.Objects() {
			require.Len(t, d.Object.Columns, 1, d.Object.Name)
		}
	}
}

func TestAChainCostsWhatItsLengthDoes(t *testing.T) {
	allocations := func(length int) float64 {
		scripts := []string{"CREATE TABLE t0 (id INT)"}
		for i := 1; i < length; i++ {
			scripts = append(scripts, fmt.Sprintf("CREATE TABLE t%d AS SELECT * FROM t%d", i, i-1))
		}
		w, _ := settled(t, "", scripts...)
		return testing.AllocsPerRun(1, func() { _, _ = w.Start(t.Context()) })
	}
	assert.Less(t, allocations(500), 12*allocations(50))
}

func TestEveryFileThatAltersATableLeavesItsMark(t *testing.T) {
	scripts := []string{"CREATE TABLE t (id INT)"}
	for i := range 2 * maxSurveys {
		scripts = append(scripts, fmt.Sprintf("ALTER TABLE t ADD COLUMN c%d INT", i))
	}
	_, world := settled(t, "", scripts...)
	assert.Len(t, relation(t, world.Whole()[0], "t").Columns, len(scripts))
}

func TestFilesThatAllCreateAnObjectIfItIsAbsentDefineIt(t *testing.T) {
	const ensure = "CREATE SCHEMA IF NOT EXISTS s; CREATE TABLE IF NOT EXISTS s.log (a INT)"
	_, world := settled(t, "", ensure, ensure)
	assert.Len(t, world.Objects(), 2)

	_, world = settled(t, "", ensure, "CREATE TABLE s.log (b INT)", ensure+"; ALTER TABLE s.log ADD COLUMN c INT")
	columns := relation(t, world.Whole()[0], "s.log").Columns
	require.Len(t, columns, 2)
	assert.Equal(t, []string{"b", "c"}, []string{columns[0].Name, columns[1].Name})
}

func TestACycleThatGrowsForEverEnds(t *testing.T) {
	_, world := settled(t, "CREATE TABLE a (x INT); CREATE TABLE b (x INT)",
		"CREATE TABLE a AS SELECT array(x) AS x FROM b", "CREATE TABLE b AS SELECT struct(x) AS x FROM a")
	assert.Len(t, world.Objects(), 2)
}
