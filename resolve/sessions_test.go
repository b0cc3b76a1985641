package resolve_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
	"sqlpath.example/sqlpath.git/resolve/resolvetest"
)

var update = flag.Bool("update", false, "rewrite the answers in testdata/sessions")

func TestSessions(t *testing.T) {
	resolvetest.Run(t, newSession(t), "../testdata/sessions/*.sql", resolvetest.Options{Update: *update})
}

func newSession(t testing.TB, options ...resolve.Option) *resolve.Session {
	s, err := resolve.NewSession(options...)
	require.NoError(t, err)
	return s
}

func mustExec(t testing.TB, s *resolve.Session, statements ...string) (last *resolve.Result) {
	t.Helper()
	for _, sql := range statements {
		var err error
		last, err = s.Exec(t.Context(), sql)
		require.NoError(t, err, sql)
	}
	return last
}
