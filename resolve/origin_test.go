package resolve_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

func TestPathOrigin(t *testing.T) {
	s := newSession(t)
	for _, step := range []struct {
		sql  string
		want resolve.PathOrigin
	}{
		{"USE default", resolve.PathOrigin{Source: resolve.FromFactory}},
		{"SET spark.sql.defaultPath = SYSTEM_PATH", resolve.PathOrigin{Source: resolve.FromDefaultPath}},
		{"SET PATH = DEFAULT_PATH", resolve.PathOrigin{Source: resolve.FromSetPath, UnusedDefault: "SYSTEM_PATH"}},
		{"RESET PATH", resolve.PathOrigin{Source: resolve.FromSetPath, UnusedDefault: "SYSTEM_PATH"}},
		{"SET spark.sql.path.enabled = false", resolve.PathOrigin{Source: resolve.FromFactory, Off: true, UnusedDefault: "SYSTEM_PATH", UnusedSetPath: true}},
	} {
		mustExec(t, s, step.sql)
		assert.Equal(t, step.want, s.PathOrigin(), step.sql)
		b, err := s.Function(t.Context(), "abs", resolve.Trace())
		require.NoError(t, err)
		assert.Equal(t, step.want, b.Search.Origin, step.sql)
	}
}

func TestAnObjectDoesNotShadowItself(t *testing.T) {
	s := newSession(t)
	mustExec(t, s, "CREATE TABLE t (n INT)", "SET PATH = spark_catalog.DEFAULT, CURRENT_SCHEMA")
	b, err := s.Relation(t.Context(), "t", resolve.Trace())
	require.NoError(t, err)
	assert.Equal(t, resolve.Repeated, b.Search.Candidates[1].Outcome)
}

func TestAQualifiedTargetIsNotCalledBare(t *testing.T) {
	for name, isBare := range map[string]bool{"t": true, "default.t": false} {
		res, err := newSession(t).Exec(t.Context(), "CREATE TABLE "+name+" (n INT)", resolve.Trace())
		require.NoError(t, err)
		assert.Equal(t, isBare, strings.Contains(res.Bindings[0].Search.Rule, "bare"), name)
	}
}
