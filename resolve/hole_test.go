package resolve_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

func TestHoles(t *testing.T) {
	const value, name, sql = resolve.OnlyValue, resolve.PartOfName, resolve.AnySQL
	for statement, want := range map[string][]resolve.Filling{
		"SELECT 1 -- ${x}":                                 nil,
		"SELECT '${x}', 'a ${x} b', DATE '${x}'":           {value, value, value},
		"SET shuffle = ${x}":                               {value},
		"SET spark.sql.defaultPath = ${x}":                 {sql},
		"SET ${x} = 1":                                     {sql},
		"SELECT * FROM ${x}.t, s.${x}, s.t_${x}, s.`${x}`": {name, name, name, name},
		"SELECT ${x} FROM s.t${x} WHERE 1 = 1${x}":         {sql, sql, sql},
		"SELECT 'it''s' FROM s.t ${x}":                     {sql},
		"SELECT ${quoted}, ${set}":                         {value},
	} {
		session, err := resolve.NewSession(resolve.WithConf("quoted", "'${x}'"), resolve.WithConf("set", "1"))
		require.NoError(t, err)
		result, _ := session.Resolve(t.Context(), statement)
		var got []resolve.Filling
		for _, hole := range result.Holes {
			got = append(got, hole.Holds)
			assert.Regexp(t, `^\$\{\w+\}$`, statement[hole.Span.Start:hole.Span.End])
		}
		assert.Equal(t, want, got, statement)
	}
}
