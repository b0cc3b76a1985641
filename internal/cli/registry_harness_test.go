package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
	"sqlpath.example/sqlpath.git/internal/registry/registrytest"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/trinoclient"
)

// site is a registry and a real Trino, which the command reaches through a tap.
type site struct {
	*testing.T
	registry string
	trino    *trinoclient.Client
	tap      *trinoTap
	// prefix keeps this test's catalogs apart from others' in the same Trino.
	prefix string
	// output is all that the command has printed.
	output strings.Builder
}

func inBothStores(t *testing.T, test func(t *testing.T, location string)) {
	t.Run("folder", func(t *testing.T) { test(t, t.TempDir()) })
	t.Run("postgres", func(t *testing.T) { test(t, registrytest.Database(t)) })
}

func newSite(t *testing.T, location string) *site {
	s := &site{T: t, registry: location, prefix: connectortest.Unique() + "_", tap: &trinoTap{}}
	s.pointAt("TRINO")
	server := httptest.NewServer(s.tap)
	s.tap.url = server.URL
	t.Cleanup(server.Close)
	return s
}

// pointAt puts the named test server behind the tap, whose URL stays the same.
func (s *site) pointAt(server string) {
	address := registrytest.Server(s.T, server)
	// The first query on tpch generates 300 MB of text, which is slow on a busy machine.
	client, err := trinoclient.New(address.String(), props.Properties{props.TimeoutKey: "5m"})
	require.NoError(s, err)
	s.trino = client
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	s.tap.proxy = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(address)
			r.Out.Host = r.In.Host // Trino builds nextUri from it.
			r.Out.Header.Del("Accept-Encoding")
		},
		ErrorLog: log.New(io.Discard, "", 0),
	}
}

// catalog returns this test's name for a catalog, which is dropped when the test ends.
func (s *site) catalog(suffix string) string {
	name, trino := s.prefix+suffix, s.trino
	s.Cleanup(func() { assert.NoError(s, trino.Exec(context.Background(), "DROP CATALOG IF EXISTS "+name)) })
	return name
}

// withoutTrino makes status go by the last look.
const withoutTrino = "--trino="

func (s *site) command(args ...string) *exec.Cmd {
	if (args[0] == "apply" || args[0] == "status") && !slices.Contains(args, withoutTrino) {
		args = append(args, "--trino", s.tap.url)
	}
	return exec.Command("sqlpath", append([]string{"catalog", "--registry", s.registry}, args...)...)
}

// run runs "sqlpath catalog", and returns its standard output.
func (s *site) run(status int, args ...string) string {
	s.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	_ = cmd.Run()
	s.output.WriteString(stdout.String() + stderr.String())
	if status != anyStatus {
		require.Equal(s, status, cmd.ProcessState.ExitCode(), "%v\n%s%s", args, &stdout, &stderr)
	}
	return stdout.String()
}

const anyStatus = -2

var trialChecksum = regexp.MustCompile(`_trial_[0-9a-f]+`)

// apply returns the DDL that was sent, without this test's prefix or a trial's checksum.
func (s *site) apply(status int, flags ...string) []string {
	s.Helper()
	s.tap.reset(nil)
	s.run(status, append([]string{"apply"}, flags...)...)
	var ddl []string
	for _, statement := range s.tap.reset(nil) {
		ddl = append(ddl, trialChecksum.ReplaceAllString(strings.ReplaceAll(statement, s.prefix, ""), "_trial"))
	}
	return ddl
}

func (s *site) statuses(status int, flags ...string) map[string]reconcile.Status {
	s.Helper()
	byName := map[string]reconcile.Status{}
	for line := range strings.Lines(s.run(status, append([]string{"status", "--format", "json"}, flags...)...)) {
		var record reconcile.Status
		require.NoError(s, json.Unmarshal([]byte(line), &record))
		if strings.HasPrefix(record.Name, s.prefix) {
			byName[record.Name] = record
		}
	}
	return byName
}

// ask puts a statement to Trino as another user would, and returns the first column.
func (s *site) ask(sql string) []string {
	s.Helper()
	rows, err := s.trino.Query(s.Context(), sql)
	require.NoError(s, err)
	var column []string
	for _, row := range rows {
		column = append(column, row[0])
	}
	return column
}

// versionInTrino also fails the test if the catalog does not run.
func (s *site) versionInTrino(name string) string {
	s.Helper()
	version, err := s.trino.CatalogVersion(s.Context(), name)
	require.NoError(s, err)
	require.NotEmpty(s, version)
	return version
}

// catalogsInTrino filters and sorts here, since in Trino that doubles the query's cost.
func (s *site) catalogsInTrino() []string {
	names := s.ask("SELECT catalog_name FROM system.metadata.catalogs")
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, s.prefix) })
	return slices.Sorted(slices.Values(names))
}

// trinoTap records DDL, and has three moments for each statement: before Trino
// gets it, before the last reply is passed on, and before the next request.
type trinoTap struct {
	proxy *httputil.ReverseProxy
	url   string

	mu                    sync.Mutex
	ddl                   []string
	running, justFinished bool
	// atMoment reports whether Trino is out of reach from then on.
	atMoment func() bool
	down     bool
	// intercept reports whether it has answered a request in Trino's place.
	intercept interceptor
}

type interceptor func(w http.ResponseWriter, path, body string) bool

func (p *trinoTap) interceptWith(intercept interceptor) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.intercept = intercept
}

func (p *trinoTap) reset(atMoment func() bool) (ddl []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	ddl = p.ddl
	p.ddl, p.atMoment, p.running, p.justFinished, p.down = nil, atMoment, false, false, false
	return ddl
}

func (p *trinoTap) moment(reached bool) {
	if reached && !p.down && p.atMoment != nil {
		p.down = p.atMoment()
	}
	if p.down {
		panic(http.ErrAbortHandler)
	}
}

func (p *trinoTap) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if p.intercept != nil && p.intercept(w, r.URL.Path, string(body)) {
		return
	}
	p.moment(p.justFinished)
	if r.Method == http.MethodPost {
		p.running = !bytes.HasPrefix(body, []byte("SELECT "))
		p.moment(p.running)
		if p.running {
			p.ddl = append(p.ddl, string(body))
		}
	}
	reply := httptest.NewRecorder()
	p.proxy.ServeHTTP(reply, r)
	p.justFinished = p.running && !strings.Contains(reply.Body.String(), `"nextUri"`)
	p.running = p.running && !p.justFinished
	p.moment(p.justFinished)
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}
