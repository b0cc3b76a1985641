package audit_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/audit/qualify"
	"sqlpath.example/sqlpath.git/internal/source/plainsql"
	"sqlpath.example/sqlpath.git/resolve"
)

var seeds = flag.Int("seeds", 100, "how many random sessions each property is tried on")

// trial is a warehouse, a session of one statement a line, and a pair of default paths.
type trial struct {
	ddl, statements  []string
	oldPath, newPath string
}

func newTrial(seed int) trial {
	g := generator{rand.New(rand.NewPCG(uint64(seed), 0))}
	return trial{g.warehouse(), g.session(), g.pick("", g.path()), g.path()}
}

func (tr trial) String() string {
	return fmt.Sprintf("from %q to %q\n%s;\n\n%s", tr.oldPath, tr.newPath, strings.Join(tr.ddl, ";\n"), strings.Join(tr.statements, ";\n"))
}

// sides deploys the warehouse under the old path. A session in Replay is a plain run.
func (tr trial) sides(t *testing.T, mode resolve.Mode) (before, after *resolve.Session) {
	before, err := resolve.NewSession(resolve.WithMode(min(mode, resolve.Setup)), resolve.WithConf(audit.DefaultPathKey, tr.oldPath))
	require.NoError(t, err)
	plain, err := before.With(resolve.WithMode(resolve.Replay))
	require.NoError(t, err)
	for _, sql := range tr.ddl {
		if _, err := plain.Exec(t.Context(), sql); err == nil {
			_, err = before.Exec(t.Context(), sql)
			require.NoError(t, err, sql)
		}
	}
	before, err = before.With(resolve.WithMode(mode))
	require.NoError(t, err)
	after, err = before.With(resolve.WithConf(audit.DefaultPathKey, tr.newPath))
	require.NoError(t, err)
	return before, after
}

// reference is a name in a line's own text, or in a body that the line reaches.
type reference struct {
	line, column int
	holder, ref  string
}

func referenceAt(line, column int, via []string, ref string) reference {
	if len(via) > 0 {
		column = 0
	}
	return reference{line, column, audit.Holder(via), ref}
}

func plainRun(t *testing.T, session *resolve.Session, statements []string) map[reference]string {
	targets := map[reference]string{}
	for i, sql := range statements {
		result, _ := session.Exec(t.Context(), sql)
		for _, b := range result.Bindings {
			if b.Kind != resolve.Column && b.Kind != resolve.CTE {
				targets[referenceAt(i+1, b.Span.Column, b.Via, b.Ref)] = b.Target
			}
		}
	}
	return targets
}

func unitsOf(script string) []*audit.Unit {
	return []*audit.Unit{{Files: []*audit.File{{Input: audit.Input{Name: "q.sql"}, Source: plainsql.Script("q.sql", script)}}}}
}

type changeRecord struct {
	Type, File, Kind, Ref, Before, After, Change string
	Line, Column                                 int
	Via                                          []string
}

// changes returns what diff reports for the file, columns aside.
func (tr trial) changes(t *testing.T, script string) []changeRecord {
	before, after := tr.sides(t, resolve.Review)
	var out bytes.Buffer
	d := diff.Diff{Streams: audit.Streams{Out: &out}, Units: unitsOf(script), Before: []*resolve.Session{before}, After: []*resolve.Session{after}, JSON: true}
	_, err := d.Run(t.Context())
	require.NoError(t, err)
	var records []changeRecord
	for decoder := json.NewDecoder(&out); decoder.More(); {
		var r changeRecord
		require.NoError(t, decoder.Decode(&r))
		if r.Type == "change" && r.File == "q.sql" && r.Kind != "column" {
			records = append(records, r)
		}
	}
	return records
}

func TestDiffReportsExactlyWhatDiffersBetweenTwoRuns(t *testing.T) {
	seen := map[string]int{}
	for seed := range *seeds {
		tr := newTrial(seed)
		before, after := tr.sides(t, resolve.Replay)
		was, now := plainRun(t, before, tr.statements), plainRun(t, after, tr.statements)
		want := map[reference][2]string{}
		for r, target := range was {
			if other, reached := now[r]; reached && other != target {
				want[r] = [2]string{target, other}
			}
		}
		got := map[reference][2]string{}
		for _, c := range tr.changes(t, strings.Join(tr.statements, ";\n")) {
			seen[c.Change]++
			if c.Before == c.After {
				require.Contains(t, []string{"broken", "mended"}, c.Change, "seed %d: %+v\n%s", seed, c, tr)
			} else {
				got[referenceAt(c.Line, c.Column, c.Via, c.Ref)] = [2]string{c.Before, c.After}
			}
		}
		require.Equal(t, want, got, "seed %d: %s", seed, tr)
	}
	t.Log(seen)
	for _, effect := range []string{"rebound", "broken", "mended"} {
		assert.Greater(t, seen[effect], *seeds/2, "the sessions hardly exercise %s", effect)
	}
}

func (tr trial) qualified(t *testing.T, onlyChanges bool) *qualify.Outcome {
	before, after := tr.sides(t, resolve.Review)
	q := qualify.Qualify{Units: unitsOf(strings.Join(tr.statements, ";\n")), Before: []*resolve.Session{before}, SchemaStated: []bool{false}}
	if onlyChanges {
		q.After = []*resolve.Session{after}
	}
	var outcome *qualify.Outcome
	require.NoError(t, q.Run(t.Context(), func(o *qualify.Outcome) error { outcome = o; return o.Err }), tr)
	return outcome
}

func TestNothingIsReboundAfterQualify(t *testing.T) {
	pins := 0
	for seed := range *seeds {
		tr, onlyChanges := newTrial(seed), seed%2 == 0
		outcome := tr.qualified(t, onlyChanges)
		pins += len(outcome.Pins)
		// The bodies of stored views are not in the file, so qualify cannot reach them.
		for _, c := range tr.changes(t, string(outcome.Content)) {
			if holder := audit.Holder(c.Via); holder == "" || audit.IsTemporary(holder) {
				require.NotEqual(t, "rebound", c.Change, "seed %d: %+v\n%s\n\n%s", seed, c, tr, outcome.Content)
			}
		}
		original, _ := tr.sides(t, resolve.Replay)
		rewritten := original.Clone()
		for i, sql := range strings.Split(string(outcome.Content), ";\n") {
			was, _ := original.Exec(t.Context(), tr.statements[i])
			now, _ := rewritten.Exec(t.Context(), sql)
			require.Equal(t, targetsOf(was), targetsOf(now), "seed %d: %s", seed, sql)
			require.Equal(t, was.Columns, now.Columns, "seed %d: %s", seed, sql)
		}
	}
	t.Log(pins, "names qualified")
	assert.Greater(t, pins, *seeds)
}

func targetsOf(result *resolve.Result) []string {
	var targets []string
	for _, b := range result.Bindings {
		targets = append(targets, b.Target)
	}
	return targets
}
