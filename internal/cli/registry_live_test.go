package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
	"sqlpath.example/sqlpath.git/internal/registry/registrytest"
)

func TestLiveRegistryDrivesTrino(t *testing.T) {
	t.Parallel()
	inBothStores(t, func(t *testing.T, location string) {
		s := newSite(t, location)
		a, b := s.catalog("a"), s.catalog("b")
		s.run(0, "add", a, "--connector", "tpch")
		assert.Empty(t, s.apply(0, "--dry-run"))
		assert.Equal(t, []string{`CREATE CATALOG a USING tpch`}, s.apply(0))
		assert.Equal(t, []string{"ALGERIA"}, s.ask("SELECT min(name) FROM "+a+".tiny.nation"))
		assert.Empty(t, s.apply(0))

		s.run(0, "update", a, "tpch.column-naming=STANDARD")
		assert.Equal(t, reconcile.Pending, s.statuses(0)[a].Status)
		create := `CREATE CATALOG %s USING tpch WITH ("tpch.column-naming" = 'STANDARD')`
		assert.Equal(t, []string{
			fmt.Sprintf(create, "a_trial"), `DROP CATALOG IF EXISTS a_trial`, `DROP CATALOG IF EXISTS a`, fmt.Sprintf(create, "a"),
		}, s.apply(0))
		assert.Equal(t, []string{"ALGERIA"}, s.ask("SELECT min(n_name) FROM "+a+".tiny.nation"))
		status := s.statuses(0)[a]
		assert.Equal(t, reconcile.Synced, status.Status)
		assert.Equal(t, status.Desired, status.Observed, "Trino's own hash is ours")

		s.ask("DROP CATALOG " + a)
		assert.Equal(t, reconcile.Missing, s.statuses(1)[a].Drift)
		assert.Equal(t, []string{fmt.Sprintf(create, "a")}, s.apply(0))

		s.run(0, "rename", a, b)
		assert.Equal(t, []string{fmt.Sprintf(create, "b"), `DROP CATALOG IF EXISTS a`}, s.apply(0))
		assert.Equal(t, []string{b}, s.catalogsInTrino())

		s.run(0, "drop", b)
		assert.Equal(t, []string{`DROP CATALOG IF EXISTS b`}, s.apply(0))
		assert.Empty(t, s.catalogsInTrino())
		assert.Empty(t, s.statuses(0))
	})
}

func TestLiveRegistryLeavesOthersCatalogs(t *testing.T) {
	t.Parallel()
	inBothStores(t, func(t *testing.T, location string) {
		s := newSite(t, location)
		clash, other, replaced := s.catalog("clash"), s.catalog("other"), s.catalog("replaced")
		s.run(0, "add", replaced, "--connector", "tpch", "tpch.splits-per-node=2")
		s.apply(0)
		s.ask("DROP CATALOG " + replaced)
		for _, name := range []string{clash, other, replaced} {
			s.ask("CREATE CATALOG " + name + " USING tpch")
		}
		s.run(0, "add", clash, "--connector", "tpch", "tpch.splits-per-node=2")
		statuses := s.statuses(1)
		for name, want := range map[string]reconcile.Summary{clash: reconcile.Failed, other: reconcile.Synced, replaced: reconcile.Failed} {
			assert.Equal(t, reconcile.Adopted, statuses[name].Provenance)
			assert.Equal(t, want, statuses[name].Status)
		}
		assert.Equal(t, reconcile.Replaced, statuses[replaced].Drift)
		assert.Empty(t, s.apply(1))
		s.run(0, "drop", clash)
		s.run(0, "drop", replaced)
		assert.Empty(t, s.apply(0))
		assert.Equal(t, []string{clash, other, replaced}, s.catalogsInTrino())
	})
}

// interruptEverywhere has an apply update one catalog and rename another, which
// takes six statements, and lets fault strike at each of their moments in turn.
func interruptEverywhere(s *site, status int, fault func(*exec.Cmd) (trinoIsLost bool), mend func()) {
	updated, names := s.catalog("a"), []string{s.catalog("b"), s.catalog("c")}
	s.run(0, "add", updated, "--connector", "tpch")
	s.run(0, "add", names[0], "--connector", "tpch")
	s.apply(0)
	for moment := range 6 * 3 {
		from, to := names[moment%2], names[1-moment%2]
		s.run(0, "update", updated, fmt.Sprint("tpch.splits-per-node=", moment+1))
		s.run(0, "rename", from, to)

		cmd, left, started := s.command("apply"), moment, make(chan struct{})
		s.tap.reset(func() bool {
			<-started
			left--
			return left == -1 && fault(cmd)
		})
		require.NoError(s, cmd.Start())
		close(started)
		_ = cmd.Wait()
		require.Equal(s, status, cmd.ProcessState.ExitCode(), "moment %d", moment)
		s.tap.reset(nil)
		mend()

		s.requireTrueStatus()
		s.apply(0)
		s.requireInStep(moment, updated, to)
	}
	assert.Empty(s, s.apply(0))
}

// requireTrueStatus holds a fresh status against what Trino itself says.
func (s *site) requireTrueStatus() {
	present := s.catalogsInTrino()
	for name, status := range s.statuses(anyStatus) {
		require.Equal(s, reconcile.Managed, status.Provenance, name)
		require.Equal(s, slices.Contains(present, name), status.Present, name)
		inStep := status.Present && s.versionInTrino(name) == status.Desired
		require.Equal(s, inStep, status.Status == reconcile.Synced, name)
	}
}

// requireInStep checks that Trino runs just these entries, and that the last apply recorded as much.
func (s *site) requireInStep(moment int, names ...string) {
	require.Equal(s, names, s.catalogsInTrino(), "moment %d", moment)
	statuses := s.statuses(0, withoutTrino)
	require.Len(s, statuses, len(names), "moment %d", moment)
	for _, name := range names {
		require.Equal(s, reconcile.Managed, statuses[name].Provenance, "moment %d", moment)
		require.Equal(s, reconcile.Synced, statuses[name].Status, "moment %d", moment)
		require.Equal(s, statuses[name].Desired, s.versionInTrino(name), "moment %d", moment)
	}
}

func TestLiveApplySurvivesBeingKilled(t *testing.T) {
	t.Parallel()
	inBothStores(t, func(t *testing.T, location string) {
		t.Parallel()
		interruptEverywhere(newSite(t, location), -1, func(cmd *exec.Cmd) bool { return cmd.Process.Kill() == nil }, func() {})
	})
}

func TestLiveApplySurvivesLosingTrino(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	interruptEverywhere(s, 2, func(*exec.Cmd) bool { return true }, func() {
		s.tap.down = true
		assert.Contains(t, s.run(2, "status"), "may have changed since")
		s.tap.reset(nil)
	})
}

func TestLiveApplySurvivesLosingPostgres(t *testing.T) {
	t.Parallel()
	location, proxy := registrytest.Proxied(t, registrytest.Database(t))
	interruptEverywhere(newSite(t, location), 2, func(*exec.Cmd) bool { proxy.Cut(); return false }, proxy.Mend)
}

func TestLiveTwentyProcessesWrite(t *testing.T) { twentyProcessesWrite(t, registrytest.Database(t)) }
func TestTwentyProcessesWrite(t *testing.T)     { twentyProcessesWrite(t, t.TempDir()) }

// twentyProcessesWrite has two processes race for each of ten names.
func twentyProcessesWrite(t *testing.T, location string) {
	s := &site{T: t, registry: location, tap: &trinoTap{}}
	var commands []*exec.Cmd
	for i := range 20 {
		cmd := s.command("add", fmt.Sprint("c", i/2), "--connector", fmt.Sprint("writer", i))
		cmd.Stderr = &strings.Builder{}
		require.NoError(t, cmd.Start())
		commands = append(commands, cmd)
	}
	winners := map[string]string{}
	for i, cmd := range commands {
		name := fmt.Sprint("c", i/2)
		if cmd.Wait() == nil {
			require.NotContains(t, winners, name)
			winners[name] = fmt.Sprint("writer", i)
		} else {
			assert.Equal(t, 1, cmd.ProcessState.ExitCode())
			assert.Contains(t, fmt.Sprint(cmd.Stderr), "already exists")
		}
	}
	statuses := s.statuses(0)
	require.Len(t, winners, 10)
	for name, connector := range winners {
		assert.Equal(t, connector, statuses[name].Connector)
	}
}

func TestLiveTextStaysDataInDDL(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	victim, value, key := s.catalog("victim"), s.catalog("value"), s.catalog("key")
	s.ask("CREATE CATALOG " + victim + " USING tpch")
	text := `../é🚀'"); DROP CATALOG ` + victim + ";\n--"
	s.run(0, "add", value, "--connector", "tpch", "tpch.table-scan-redirection-schema="+text)
	s.run(0, "add", key, "--connector", "tpch", text+"=v")
	s.apply(1)
	statuses := s.statuses(1)
	assert.Equal(t, statuses[value].Desired, statuses[value].Observed, "Trino hashed the very same text")
	assert.Contains(t, statuses[key].Error, "Configuration property '"+strings.ReplaceAll(text, "\n", " ")+"' was not used")
	assert.Equal(t, []string{value, victim}, s.catalogsInTrino())
}

func TestLiveSecretsReachNoOutputOrLog(t *testing.T) {
	logFile := registrytest.Server(t, "TRINO_LOG").Path
	inBothStores(t, func(t *testing.T, location string) {
		s, planted, dir := newSite(t, location), "planted_"+connectortest.Unique(), t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "key"), []byte(planted), 0o600))
		t.Setenv("SQLPATH_SECRETS_DIR", dir)
		t.Setenv("SQLPATH_TEST_SPLITS", planted) // Trino has its own value, 7391.
		add := func(suffix, property string) string {
			name := s.catalog(suffix)
			s.run(0, "add", name, "--connector", "tpch", property, "--format", "json")
			return name
		}
		unsent := []string{
			add("literal", "password="+planted),
			add("json", "gcs.json-key="+planted),
			add("sas", "azure.sas-key="+planted),
			add("header", "http.header.X-Team="+planted),
			add("parameter", "uri=https://lake/?x_token="+planted),
			add("spaced", "connection-url=jdbc:mysql://me:a b;"+planted+"@db"),
			add("url", "connection-url=jdbc:mysql://me:"+planted+"@db"),
			add("file", "tpch.splits-per-node=@baleia-secret[file:key]"),
			add("copied", "tpch.splits-per-node=@baleia-secret["+s.prefix+"literal:password]"),
		}
		working := add("env", "tpch.splits-per-node=@baleia-secret[env:SQLPATH_TEST_SPLITS]")
		rejected := add("rejected", "tpch.column-naming=${ENV:SQLPATH_TEST_SPLITS}")
		control := add("control", "tpch.table-scan-redirection-schema="+s.prefix+"control")
		s.apply(1, "--dry-run")
		assert.Equal(t, []string{
			`CREATE CATALOG control USING tpch WITH ("tpch.table-scan-redirection-schema" = 'control')`,
			`CREATE CATALOG env USING tpch WITH ("tpch.splits-per-node" = '${ENV:SQLPATH_TEST_SPLITS}')`,
			`CREATE CATALOG rejected USING tpch WITH ("tpch.column-naming" = '${ENV:SQLPATH_TEST_SPLITS}')`,
		}, s.apply(1, "--format", "json"))
		statuses := s.statuses(1)
		for _, name := range unsent {
			assert.Contains(t, statuses[name].Error, "sqlpath catalog update "+name)
		}
		assert.Equal(t, reconcile.Synced, statuses[working].Status)
		assert.Contains(t, statuses[rejected].Error, "Invalid value '*XXX'")
		s.run(1, "status")
		s.run(0, "list")
		assert.NotContains(t, s.output.String(), planted)
		assert.NotRegexp(t, `\b7391\b`, statuses[rejected].Error)

		trinoLog, err := os.ReadFile(logFile)
		require.NoError(t, err)
		for _, kept := range []string{string(trinoLog), strings.Join(s.ask("SELECT query FROM system.runtime.queries"), "\n")} {
			assert.True(t, strings.Contains(kept, control), "a value that is sent does show here")
			assert.False(t, strings.Contains(kept, planted))
		}
	})
}
