package workspace

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/resolve"
)

// follower returns a function that gives a history its next line, and says why that cannot be used.
func follower(t *testing.T, h *history) func(session, sql string) error {
	start, err := resolve.NewSession()
	require.NoError(t, err)
	return func(session, sql string) error {
		l := logLine{
			Statement: &Statement{Text: sql, Locate: func(int) diag.Position { return diag.Position{} }}, session: sessionIDOf(0, session),
			states: []*resolve.Session{start}, changes: true,
		}
		h.follow(t.Context(), &l)
		return l.err
	}
}

func TestASessionThatWasLetGoIsNotTakenForANewOne(t *testing.T) {
	h := newHistory()
	h.sessions = newLogSessions(10 * sessionBytes)
	next := follower(t, h)
	for i := range 1000 {
		require.NoError(t, next(fmt.Sprint(i), "USE default"))
		require.NoError(t, next("busy", "USE default"))
	}
	assert.Equal(t, 10, h.sessions.kept.Len())
	require.ErrorIs(t, next("0", "SELECT 1"), errSessionForgotten)
	assert.NoError(t, next("999", "SELECT 1"))
}

func TestTheLineThatFindsNoRoomForItsNamesSaysSo(t *testing.T) {
	h := newHistory()
	h.room = 10 * sightingBytes
	next, said := follower(t, h), 0
	for i := range 100 {
		if err := next("a", fmt.Sprintf("CREATE TABLE t%d (id INT)", i)); err != nil {
			require.ErrorIs(t, err, errNamesForgotten)
			said++
		}
	}
	assert.Equal(t, 1, said)
	assert.LessOrEqual(t, h.shared.byTopic.Len(), 10)
}
