package connect_test

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/gorillamux"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/remote/icebergtest"
	"sqlpath.example/sqlpath.git/path"
)

const (
	icebergClass = "org.apache.iceberg.spark.SparkCatalog"
	lanceClass   = "org.lance.spark.LanceNamespaceSparkCatalog"
	unityClass   = "io.unitycatalog.spark.UCSingleCatalog"
)

// settings reads key=value pairs. A key that starts with a dot follows spark.sql.catalog.
func settings(pairs ...string) connect.Option {
	conf := map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		if key[0] == '.' {
			key = "spark.sql.catalog" + key
		}
		conf[key] = value
	}
	return connect.WithConf(conf)
}

func open(t *testing.T, options ...connect.Option) *connect.Catalogs {
	t.Helper()
	catalogs, err := connect.Open(t.Context(), options...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, catalogs.Close()) })
	return catalogs
}

func entryOf(t *testing.T, catalogs *connect.Catalogs, name string) connect.Entry {
	t.Helper()
	entries := catalogs.Entries()
	i := slices.IndexFunc(entries, func(e connect.Entry) bool { return e.Name == name })
	require.GreaterOrEqual(t, i, 0, "no catalog %s", name)
	return entries[i]
}

// configure gives the catalog "lake" a class and key=value properties.
func configure(class string, properties ...string) connect.Option {
	pairs := []string{".lake=" + class}
	for _, property := range properties {
		pairs = append(pairs, ".lake."+property)
	}
	return settings(pairs...)
}

func lake(t *testing.T, class string, properties ...string) catalog.Catalog {
	t.Helper()
	return entryOf(t, open(t, configure(class, properties...)), "lake").Catalog
}

func load(t *testing.T, c catalog.Catalog, dotted string) (*catalog.Object, error) {
	return c.Load(t.Context(), catalog.Relations, strings.Split(dotted, "."))
}

func listed(t *testing.T, c catalog.Catalog, class catalog.Class, namespace ...string) (names []string) {
	t.Helper()
	entries, err := c.List(t.Context(), class, namespace)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	return names
}

func table(name ...string) *catalog.Object { return &catalog.Object{Kind: catalog.Table, Name: name} }

// column's type may be any text that [catalog.Type.String] gives.
func column(name, typ string) catalog.Column {
	return catalog.Column{Name: name, Type: catalog.ScalarType(typ)}
}

func notNull(c catalog.Column) catalog.Column    { c.NotNull = true; return c }
func hasDefault(c catalog.Column) catalog.Column { c.HasDefault = true; return c }

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// routes replies by a request's decoded path and query, or else by its path; anything else gets the 404 body.
func routes(missing string, replies map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, key := range []string{r.URL.Path + "?" + r.URL.RawQuery, r.URL.Path} {
			if reply, ok := replies[key]; ok {
				icebergtest.Reply(http.StatusOK, reply)(w, r)
				return
			}
		}
		icebergtest.Reply(http.StatusNotFound, missing)(w, r)
	}
}

// conforming checks each request and reply against an OpenAPI file.
func conforming(t *testing.T, file, base string, handler http.Handler) http.Handler {
	document, err := openapi3.NewLoader().LoadFromFile(file)
	require.NoError(t, err)
	document.Servers = openapi3.Servers{{URL: base}}
	router, err := gorillamux.NewRouter(document)
	require.NoError(t, err)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		recorder := httptest.NewRecorder()
		handler.ServeHTTP(recorder, r)
		if route, parameters, err := router.FindRoute(r); assert.NoError(t, err, r.URL) {
			request := &openapi3filter.RequestValidationInput{
				Request: r, Route: route, PathParams: parameters,
				Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc},
			}
			assert.NoError(t, openapi3filter.ValidateRequest(r.Context(), request), r.URL)
			assert.NoError(t, openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
				RequestValidationInput: request, Status: recorder.Code, Header: recorder.Header(),
				Body: io.NopCloser(bytes.NewReader(recorder.Body.Bytes())),
			}), r.URL)
		}
		maps.Copy(w.Header(), recorder.Header())
		w.WriteHeader(recorder.Code)
		_, _ = recorder.Body.WriteTo(w)
	})
}

// liveServer returns the address in SQLPATH_TEST_<NAME>, or skips the test.
func liveServer(t *testing.T, name string) string {
	address := os.Getenv("SQLPATH_TEST_" + name)
	if address == "" {
		t.Skip("needs SQLPATH_TEST_" + name + ", which scripts/test-servers sets")
	}
	return address
}

func post(t *testing.T, url, contentType, body string) {
	t.Helper()
	response, err := http.Post(url, contentType, strings.NewReader(body))
	require.NoError(t, err)
	reply, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusOK, response.StatusCode, "%s", reply)
}

// awkward are names that must travel as data.
var awkward = path.Name{"a b", "a/b", `it's "x"`, "100%", "%2F", "a+b", "a?b#c&d", "naïve_表"}
