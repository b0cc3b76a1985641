package trinoclient_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/remote/trinoclient"
)

// withDetails returns the client of a Trino that gives one row to every query, and its details with this status.
func withDetails(t *testing.T, status int) *trinoclient.Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/v1/statement":
			_, _ = io.WriteString(w, `{"id": "20260102_030405_00007_9x97a", "nextUri": "http://`+r.Host+`/rows"}`)
		case "/rows":
			_, _ = io.WriteString(w, `{"data": [["n1", "http://coordinator"]], "stats": {"state": "FINISHED"}}`)
		default:
			w.WriteHeader(status)
			_, _ = io.WriteString(w, `{"inputs": [{"catalogName": "lake", "catalogVersion": "aa"}]}`)
		}
	}))
	t.Cleanup(server.Close)
	client, err := trinoclient.New(server.URL, nil)
	require.NoError(t, err)
	return client
}

func TestCatalogVersionIsEmptyIfWithheld(t *testing.T) {
	for status, want := range map[int]string{http.StatusOK: "aa", http.StatusForbidden: "", http.StatusGone: ""} {
		version, err := withDetails(t, status).CatalogVersion(t.Context(), "lake")
		require.NoError(t, err)
		assert.Equal(t, want, version, status)
	}
	_, err := withDetails(t, http.StatusInternalServerError).CatalogVersion(t.Context(), "lake")
	assert.Error(t, err)
}

func TestCoordinator(t *testing.T) {
	coordinator, err := withDetails(t, http.StatusOK).Coordinator(t.Context())
	require.NoError(t, err)
	assert.Equal(t, trinoclient.Coordinator{Node: "n1 http://coordinator", Process: "9x97a"}, coordinator)
}
