package resolve_test

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

// eachAcceptedQuery replays the recordings about columns and writes. It calls
// check before each query or write that Spark accepted, and skips the statements that hide matches.
func eachAcceptedQuery(t *testing.T, mode resolve.Mode, hide *regexp.Regexp, check func(s *resolve.Session, sql string)) {
	readsOrWrites := regexp.MustCompile(`(?i)^\s*(select|with|from|table|insert|update|delete|merge)\b`)
	for _, pattern := range []string{"columns/*", "writes/*", "probes/[gjm]*", "probes/pi*", "probes/s[ch][oa]*"} {
		files, err := filepath.Glob("../testdata/recorded/" + pattern)
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, file := range files {
			s, err := recordedSession(t).With(resolve.WithMode(mode))
			require.NoError(t, err)
			for _, c := range readRecordings(t, file) {
				if c.Error != nil || hide != nil && hide.MatchString(c.SQL) {
					continue
				}
				if readsOrWrites.MatchString(c.SQL) {
					check(s, c.SQL)
				}
				_, _ = s.Exec(t.Context(), c.SQL)
			}
		}
	}
}

func TestUnknownTablesRaiseNoAlarm(t *testing.T) {
	tables := regexp.MustCompile(`(?i)^\s*(create|alter|drop)\s+(table|schema|namespace|database)\b`)
	eachAcceptedQuery(t, resolve.Review, tables, func(s *resolve.Session, sql string) {
		_, err := s.Resolve(t.Context(), sql)
		assert.NoError(t, err, sql)
	})
}

// Any name that a query reads could as well come from a variable that is not
// set, but for BETWEEN and the time windows, which are more than a name.
func TestUnsetVariablesRaiseNoAlarm(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	eachAcceptedQuery(t, resolve.Replay, nil, func(s *resolve.Session, sql string) {
		res, _ := s.Resolve(t.Context(), sql)
		names := slices.DeleteFunc(res.Bindings, func(b resolve.Binding) bool {
			return b.Via != nil || b.Target.String() == "system.builtin.between" || strings.HasSuffix(b.Target.Last(), "window")
		})
		for range min(len(names), 3) {
			span := names[r.IntN(len(names))].Span
			template := sql[:span.Start] + "${name}" + sql[span.End:]
			_, err := s.Resolve(t.Context(), template)
			assert.NoError(t, err, template)
		}
	})
}
