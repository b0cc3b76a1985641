package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
	"sqlpath.example/sqlpath.git/internal/registry/registrytest"
)

// manage adds a catalog and applies it.
func (s *site) manage(suffix string) (name string) {
	name = s.catalog(suffix)
	s.run(0, "add", name, "--connector", "tpch")
	s.apply(0)
	return name
}

func (s *site) file(name string) string { return filepath.Join(s.registry, name+".properties") }

func (s *site) writeFile(name, text string) {
	require.NoError(s, os.WriteFile(s.file(name), []byte(text), 0o644))
}

func (s *site) readFile(name string) string {
	text, err := os.ReadFile(s.file(name))
	require.NoError(s, err)
	return string(text)
}

// inTrinosFolder returns a site whose registry is the folder that Trino stores its catalogs in.
// Every catalog has a file there, so its test must not be parallel.
func inTrinosFolder(t *testing.T) *site {
	dir := registrytest.Server(t, "TRINO_CATALOGS").Path
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(filepath.Join(dir, ".sqlpath"))) })
	return newSite(t, dir)
}

const comments = "# Ask the data team.\n\n! before you change this\n"

// refusedDefinitions has what Trino says of each.
var refusedDefinitions = map[string]string{
	"connector.name=tpch\ntpch.split-per-node=2\n":              "'tpch.split-per-node' was not used",
	"connector.name=tpch\ntpch.splits-per-node=${ENV:ABSENT}\n": "Environment variable is not set: ABSENT",
	"connector.name=tpch\ntpch.splits-per-node=0\n":             "must be at least 1",
	"connector.name=tcph\n":                                     "No factory for connector 'tcph'",
}

func TestLiveRefusedUpdateLeavesTheCatalogRunning(t *testing.T) {
	t.Parallel()
	inBothStores(t, func(t *testing.T, location string) {
		s := newSite(t, location)
		a := s.manage("a")
		version := s.versionInTrino(a)
		s.run(0, "update", a, "tpch.split-per-node=2")
		assert.Equal(t, []string{`CREATE CATALOG a_trial USING tpch WITH ("tpch.split-per-node" = '2')`}, s.apply(1))
		assert.Equal(t, version, s.versionInTrino(a))
		assert.Equal(t, []string{a}, s.catalogsInTrino())
		isFolder := !strings.Contains(location, "://")
		assert.Equal(t, isFolder, strings.Contains(s.output.String(), "Trino will restart without"))
	})
}

func TestLiveTrinosFolderLosesNothing(t *testing.T) {
	s := inTrinosFolder(t)
	a := s.catalog("a")
	for _, accepted := range []string{"connector.name=tpch\n", "connector.name=tpch\n# why\ntpch.splits-per-node = 2\n"} {
		s.writeFile(a, comments+accepted)
		assert.NotEmpty(t, s.apply(0))
		assert.Equal(t, comments+accepted, s.readFile(a))
	}
	version := s.versionInTrino(a)
	for refused, reason := range refusedDefinitions {
		s.writeFile(a, comments+refused)
		output := s.run(1, "apply")
		assert.Contains(t, output, reason)
		assert.Contains(t, output, "Trino will restart without "+a)
		assert.Equal(t, version, s.versionInTrino(a))
		assert.Equal(t, comments+refused, s.readFile(a))

		if strings.Contains(refused, "tcph") {
			assert.Contains(t, output, "set connector.name=tpch in it")
			s.writeFile(a, comments+"connector.name=tpch\n")
		}
		s.runRestoreCommand(output)
		assert.Equal(t, reconcile.Synced, s.statuses(0, withoutTrino)[a].Status)
		assert.Contains(t, s.readFile(a), "# Ask the data team.")
	}
	assert.Equal(t, []string{a}, s.catalogsInTrino())
}

// signalAt runs an apply, and signals it at one of the tap's moments.
func (s *site) signalAt(moment int, signal os.Signal) {
	cmd, started := s.command("apply"), make(chan struct{})
	s.tap.reset(func() bool {
		<-started
		moment--
		if moment == -1 {
			assert.NoError(s, cmd.Process.Signal(signal))
		}
		return moment == -1 && signal == os.Kill
	})
	require.NoError(s, cmd.Start())
	close(started)
	_ = cmd.Wait()
	s.tap.reset(nil)
	require.Negative(s, moment, "apply ended before the signal")
}

func TestLiveTrinosFolderSurvivesSignals(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			s := inTrinosFolder(t)
			a := s.manage("a")
			for moment := range 4 * 3 {
				text := fmt.Sprintf("%sconnector.name=tpch\ntpch.splits-per-node=%d\n", comments, moment+1)
				s.writeFile(a, text)
				s.signalAt(moment, signal)
				if signal == os.Kill {
					require.NotEmpty(t, s.statuses(anyStatus)[a].Desired, "moment %d", moment)
					s.apply(0)
				}
				require.Equal(t, text, s.readFile(a), "moment %d", moment)
				s.requireInStep(moment, a)
			}
		})
	}
}

func TestLiveVanishedEntryWaitsForPrune(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	a := s.manage("a")
	require.NoError(t, os.Remove(s.file(a)))
	assert.Equal(t, reconcile.Vanished, s.statuses(1)[a].Drift)
	assert.Contains(t, s.run(1, "apply"), "--prune")
	assert.Empty(t, s.apply(1, "--dry-run"))
	assert.Empty(t, s.apply(0, "--dry-run", "--prune"))
	assert.Equal(t, []string{a}, s.catalogsInTrino())
	assert.Equal(t, []string{"DROP CATALOG IF EXISTS a"}, s.apply(0, "--prune"))
	assert.Empty(t, s.catalogsInTrino())
}

func TestLiveHiddenVersionWaitsUntilTheUserOwnsIt(t *testing.T) {
	t.Parallel()
	for _, code := range []int{http.StatusForbidden, http.StatusGone} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			s := newSite(t, t.TempDir())
			s.tap.interceptWith(func(w http.ResponseWriter, path, _ string) bool {
				asksForDetails := strings.HasPrefix(path, "/v1/query/")
				if asksForDetails {
					w.WriteHeader(code)
				}
				return asksForDetails
			})
			ours, replaced := s.manage("ours"), s.manage("replaced")
			s.ask("DROP CATALOG " + replaced)
			s.ask("CREATE CATALOG " + replaced + ` USING tpch WITH ("tpch.splits-per-node" = '9')`)
			s.run(0, "update", replaced, "tpch.splits-per-node=2")
			assert.Empty(t, s.apply(1))
			s.run(0, "drop", ours)
			s.run(0, "drop", replaced)
			assert.Contains(t, s.run(1, "apply", "--prune"), "--confirm "+ours)
			assert.Empty(t, s.apply(2, "--confirm", ours, "--disown", replaced+"_typo"))
			assert.Empty(t, s.apply(2, "--confirm", ours, "--disown", ours))
			assert.Equal(t, []string{"DROP CATALOG IF EXISTS ours"}, s.apply(1, "--confirm", ours))
			assert.Empty(t, s.apply(0, "--disown", replaced))
			assert.Equal(t, []string{replaced}, s.catalogsInTrino())
		})
	}
}

func TestLiveNamesakeOnAnotherClusterIsLeft(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	a := s.manage("a")
	s.pointAt("TRINO_TWIN")
	s.ask("CREATE CATALOG " + s.catalog("a") + " USING tpch")
	assert.Empty(t, s.apply(0))
	s.run(0, "drop", a)
	assert.Contains(t, s.run(1, "apply"), "--confirm "+a)
	assert.Equal(t, []string{a}, s.catalogsInTrino())

	byAnotherURL := newSite(t, s.registry)
	assert.Equal(t, []string{"DROP CATALOG IF EXISTS " + a}, byAnotherURL.apply(0))
	assert.Equal(t, []string{a}, s.catalogsInTrino())
}

func TestLiveStatementThatChangedNothingIsNotDone(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	dropped, added := s.manage("dropped"), s.catalog("added")
	s.run(0, "drop", dropped)
	s.run(0, "add", added, "--connector", "tpch")
	s.tap.interceptWith(func(w http.ResponseWriter, _, body string) bool {
		isDDL := strings.HasPrefix(body, "DROP ") || strings.HasPrefix(body, "CREATE ")
		if isDDL {
			_, _ = io.WriteString(w, `{"stats": {"state": "FINISHED"}}`)
		}
		return isDDL
	})
	output := s.run(1, "apply")
	assert.Contains(t, output, "create "+added+": failed")
	assert.Contains(t, output, "drop "+dropped+": failed")
	s.tap.interceptWith(nil)
	s.apply(0)
	assert.Equal(t, []string{added}, s.catalogsInTrino())
}
