// Package icebergtest is a small Iceberg REST server for tests that count
// requests or need a server to fail, which a real one cannot be told to.
package icebergtest

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Server has one namespace, db, whose tables have int columns.
type Server struct {
	*httptest.Server
	mu     sync.Mutex
	tables map[string][]string
	loads  int
	fault  http.Handler
}

// New starts a server with the table db.orders(id, total).
func New(t testing.TB) *Server {
	s := &Server{tables: map[string][]string{"orders": {"id", "total"}}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

// SetTable creates or replaces a table.
func (s *Server) SetTable(name string, columns ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tables[name] = columns
}

// Loads returns how many times a table that exists was loaded.
func (s *Server) Loads() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loads
}

// Break has fault answer every request; nil mends the server.
func (s *Server) Break(fault http.Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	handler := s.fault
	if handler == nil {
		handler = s.answer(r)
	}
	s.mu.Unlock()
	handler.ServeHTTP(w, r)
}

func (s *Server) answer(r *http.Request) http.Handler {
	name, isTable := strings.CutPrefix(r.URL.Path, "/v1/namespaces/db/tables/")
	switch route := r.URL.Path; {
	case route == "/v1/config":
		return Reply(http.StatusOK, `{"defaults":{},"overrides":{}}`)
	case route == "/v1/namespaces":
		return Reply(http.StatusOK, `{"namespaces":[["db"]]}`)
	case route == "/v1/namespaces/db":
		return Reply(http.StatusOK, `{"namespace":["db"]}`)
	case route == "/v1/namespaces/db/tables":
		return Reply(http.StatusOK, `{"identifiers":[`+each(slices.Sorted(maps.Keys(s.tables)), `{"namespace":["db"],"name":%[2]q}`)+`]}`)
	case isTable && s.tables[name] != nil:
		s.loads++
		return Reply(http.StatusOK, `{"metadata":{"current-schema-id":0,"properties":{"owner":"ann","s3.secret-access-key":"`+Planted+`"},
			"schemas":[{"schema-id":0,"fields":[`+each(s.tables[name], `{"id":%d,"name":%q,"type":"int"}`)+`]}]},
			"config":{"s3.session-token":"`+Planted+`"}}`)
	}
	return Reply(http.StatusNotFound, `{"error":{"message":"no such object","type":"NoSuchTableException","code":404}}`)
}

// Planted is a secret that every table's reply holds, and that must reach no output.
const Planted = "PLANTED-vended"

func each(names []string, format string) string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = fmt.Sprintf(format, i+1, name)
	}
	return strings.Join(items, ",")
}

// Reply returns a handler that always gives one reply.
func Reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// Fault is one way for a server to fail, and words that the error must hold.
type Fault struct {
	Name, Cause string
	Handler     http.HandlerFunc
}

// Timeout is short only for the fault that needs it, so that a busy machine fails no other.
func (f Fault) Timeout() string {
	if f.Name == "slow" {
		return "2s"
	}
	return "1m"
}

// Faults suit any HTTP connector whose cap on a reply is below 1 MB.
func Faults() []Fault {
	return []Fault{
		{"slow", "timed out", func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body) // or the server does not see the client leave
			<-r.Context().Done()
		}},
		{"hangs up", "EOF", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		{"cut off", "cut off", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, `{"metadata":`)
		}},
		{"401", "401", Reply(http.StatusUnauthorized, `{"error":{"message":"who?"}}`)},
		{"403 in the words of a miss", "403", Reply(http.StatusForbidden,
			`{"error":{"type":"NoSuchTableException","code":"not_found"},"code":4,"error_code":"TABLE_NOT_FOUND"}`)},
		{"429", "429", Reply(http.StatusTooManyRequests, "")},
		{"500", "500", Reply(http.StatusInternalServerError, "oops")},
		{"a proxy's HTML 404", "404", Reply(http.StatusNotFound, "<html><h1>404 Not Found</h1></html>")},
		{"a gateway's JSON 404", "no route", Reply(http.StatusNotFound, `{"message":"no route"}`)},
		{"a login page", "not the expected JSON", Reply(http.StatusOK, "<html>Sign in</html>")},
		{"too large", "larger than", Reply(http.StatusOK, strings.Repeat(" ", 1<<20)+"{}")},
	}
}
