package resolve_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

// A statement's tree and scopes are wiped when it ends, and then overwritten by the next.
// A result that pointed into them would show it, and a session that did would give wrong ones later.
func TestNothingPointsIntoReleasedMemory(t *testing.T) {
	for _, file := range recordingsUnder(t, *recordings) {
		var want, got []*resolve.Result
		cases := readRecordings(t, file)
		keeping, reusing := recordedSession(t), recordedSession(t)
		for _, c := range cases {
			want = append(want, keeping.ExecWithoutReuse(t.Context(), c.SQL))
		}
		for _, c := range cases {
			res, _ := reusing.Exec(t.Context(), c.SQL, resolve.Trace())
			got = append(got, res)
		}
		for i, c := range cases {
			require.Equal(t, want[i], got[i], "%s: %s", file, c.SQL)
		}
	}
}
