package audit

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/source/plainsql"
	"sqlpath.example/sqlpath.git/resolve"
)

func TestEachUnitSeesEveryObjectButItsOwn(t *testing.T) {
	const jobs = 2
	creates := func(unit int) bool { return unit%5 != 0 }
	units := make([]*Unit, 5*fewUnits)
	for i := range units {
		sql := "SELECT 1"
		if creates(i) {
			sql = fmt.Sprintf("CREATE TABLE t%d (a INT)", i)
		}
		units[i] = &Unit{Job: i % jobs, Files: []*File{{Source: plainsql.Script("f.sql", sql)}}}
	}
	start, err := resolve.NewSession(resolve.WithMode(resolve.Review))
	require.NoError(t, err)
	starts := []*resolve.Session{start, start}
	world, err := Settle(t.Context(), units, starts)
	require.NoError(t, err)

	sessions := world.Sessions(starts)
	for i := range units {
		session, err := sessions.Take(i)
		require.NoError(t, err)
		for other := range units {
			b, _ := session.Relation(t.Context(), fmt.Sprint("t", other))
			assert.Equal(t, creates(other) && other != i, b.Status == resolve.Bound, "t%d from unit %d", other, i)
		}
		_, err = session.Exec(t.Context(), "CREATE TEMPORARY VIEW mine AS SELECT 1")
		require.NoError(t, err, "no two units share a session")
	}
}
