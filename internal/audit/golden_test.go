package audit_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/audit/golden"
	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// history is a script, the warehouse that it was recorded on, and a new default path or a migration.
type history struct {
	ddl, script      string
	oldPath, newPath string
	migration        string
}

func newHistory(t *testing.T, seed int) history {
	if seed%2 == 0 {
		tr := newTrial(seed)
		_, deployed := tr.deploy(t)
		return history{ddl: strings.Join(deployed, ";\n"), script: strings.Join(tr.statements[:1+seed%13], ";\n"), oldPath: tr.oldPath, newPath: tr.newPath}
	}
	g := modeller{rand.New(rand.NewPCG(uint64(seed), 2))}
	before := g.model()
	script, after := "USE sales;\n"+g.query(before).String(), before.clone()
	migration := g.mutate(&after)
	return history{ddl: before.ddl(), script: script, oldPath: before.pathText(), newPath: after.pathText(), migration: migration}
}

// reformatted returns a script with other spaces, comments and case.
func reformatted(g generator, script string) string {
	var out strings.Builder
	for _, span := range scan.Lexemes(script) {
		token := script[span.Start:span.End]
		if !slices.Contains([]string{"system", "builtin", "session"}, token) { // In a path, Spark minds the case of these.
			token = g.pick(token, strings.ToUpper(token), strings.ToLower(token))
		}
		out.WriteString(token)
		out.WriteString(g.pick(" ", "\t", "\r\n  ", " /* SELECT f(x); */ ", " -- FROM t;\n"))
	}
	return out.String()
}

// site is a folder in which a history is played.
type site struct {
	t      *testing.T
	folder string
}

func (s site) write(name, text string) string {
	name = filepath.Join(s.folder, name)
	require.NoError(s.t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

// open deploys the DDL under the old path, and then any further statements.
func (s site) open(h history, script, then string, change workspace.Change) *workspace.Workspace {
	w, err := workspace.Open(&workspace.Starter{Init: report.NewPrinter(io.Discard, false).InitOutput()}, workspace.Options{
		Paths: []string{s.write("q.sql", script)}, Change: change, NoProject: true,
		Settings: workspace.Settings{
			InitFiles: []string{s.write("init.sql", h.ddl+";\n"+then)}, Conf: []string{dialect.DefaultPathKey + "=" + h.oldPath},
		},
	})
	require.NoError(s.t, err)
	return w
}

func (s site) test(w *workspace.Workspace, update bool) (changes []string) {
	folder, err := golden.OpenFolder(w.Project, filepath.Join(s.folder, "golden"))
	require.NoError(s.t, err)
	summary, err := golden.Run(s.t.Context(), w, golden.Options{Folder: folder, Update: update}, audit.InOrder(func(item golden.Item) error {
		changes = append(changes, fmt.Sprintf("%s: %s %s: %s -> %s %s", item.Where(), item.Effect, item.Ref, item.Before, item.After, item.Condition))
		return nil
	}))
	require.NoError(s.t, err)
	require.Equal(s.t, update || changes == nil, summary.Passed)
	return changes
}

func TestGoldenFilesOutlastReformattingAndCatchWhatDiffDoes(t *testing.T) {
	seen := map[string]int{}
	for seed := range 3 * *seeds {
		h, s := newHistory(t, seed), site{t, t.TempDir()}
		about := fmt.Sprintf("seed %d: %+v", seed, h)
		s.test(s.open(h, h.script, "", workspace.Change{}), true)

		script := reformatted(generator{rand.New(rand.NewPCG(uint64(seed), 3))}, h.script)
		assert.Empty(t, s.test(s.open(h, script, "", workspace.Change{}), false), "%s\n%s", about, script)

		change, deployment := workspace.Change{Path: &h.newPath}, "SET "+dialect.DefaultPathKey+" = "+h.newPath
		if h.migration != "" {
			change, deployment = workspace.Change{InitFiles: []string{s.write("migration.sql", h.migration)}}, h.migration
		}
		foretold, err := diff.Run(t.Context(), s.open(h, h.script, "", change), diff.Options{}, audit.InOrder(func(diff.Item) error { return nil }))
		require.NoError(t, err)
		changes := s.test(s.open(h, script, deployment, workspace.Change{}), false)
		switch {
		case foretold.Rebound+foretold.Broken > 0:
			assert.NotEmpty(t, changes, about)
			seen["harmed"]++
		case foretold.Verdict == diff.Safe && foretold.Mended == 0:
			assert.Empty(t, changes, about)
			seen["kept"]++
		}
	}
	t.Log(seen)
	assert.Greater(t, min(seen["harmed"], seen["kept"]), *seeds/2)
}
