package resolve_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

// FuzzExec holds that any text ends in a result or an error about the SQL, with every span inside the text.
func FuzzExec(f *testing.F) {
	files, err := filepath.Glob("../testdata/recorded/[cw]*/*.jsonl")
	require.NoError(f, err)
	base := recordedSession(f)
	for _, file := range files {
		for i, c := range readRecordings(f, file) {
			_, _ = base.Exec(f.Context(), c.SQL)
			if i%4 == 0 {
				f.Add(c.SQL)
			}
		}
	}
	f.Add("SELECT ${a}, x FROM ${b}.t ${c} WHERE y IN (${d})")
	f.Add("BEGIN DECLARE x = 't'; FOR r AS TABLE t DO EXECUTE IMMEDIATE 'TABLE IDENTIFIER(?)' USING x; END FOR; END")
	f.Add("CREATE FUNCTION g(p INT DEFAULT 1) RETURNS TABLE RETURN SELECT * FROM t PIVOT (sum(id) FOR qty IN (1))")
	review, err := base.With(resolve.WithMode(resolve.Review), resolve.WithDialect(resolve.Databricks))
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, sql string) {
		for _, s := range []*resolve.Session{base, review} {
			res, err := s.Clone().Exec(t.Context(), sql, resolve.Trace())
			if err != nil {
				require.ErrorAs(t, err, new(*resolve.Error))
			}
			for _, b := range res.Bindings {
				require.True(t, 0 <= b.Span.Start && b.Span.Start <= b.Span.End && b.Span.End <= len(sql), b)
			}
		}
	})
}
