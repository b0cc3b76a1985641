package web_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/remote/web"
)

func clientOf(t *testing.T, handler http.HandlerFunc) *web.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	client, err := web.New(server.URL+"/base/", nil)
	require.NoError(t, err)
	return client
}

func TestRetries(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		retryAfter string
		once       bool
		calls      int32
	}{
		"a passing fault":        {status: http.StatusServiceUnavailable, calls: 3},
		"a refusal":              {status: http.StatusForbidden, calls: 1},
		"a request that changes": {status: http.StatusServiceUnavailable, once: true, calls: 1},
		"a wait past the limit":  {status: http.StatusTooManyRequests, retryAfter: "3600", calls: 1},
	} {
		var calls atomic.Int32
		client := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(c.status)
		})
		assert.Equal(t, c.status, web.Status(client.Do(t.Context(), web.Request{Once: c.once}, nil), nil), name)
		assert.Equal(t, c.calls, calls.Load(), name)
	}
}

func TestNamesStayData(t *testing.T) {
	var asked string
	client := clientOf(t, func(_ http.ResponseWriter, r *http.Request) { asked = r.RequestURI })
	require.NoError(t, client.Get(t.Context(), "/"+web.Escape("..")+"/"+web.Escape("a/b +%?é"), url.Values{"q": {"a b+&"}}, nil))
	assert.Equal(t, "/base/%2E%2E/a%2Fb%20%2B%25%3F%C3%A9?q=a%20b%2B%26", asked)
}

func TestWholeURLMustBeOnTheServer(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was called") }))
	defer other.Close()
	assert.ErrorContains(t, clientOf(t, nil).Get(t.Context(), other.URL, nil, nil), "not on the server")
}

func TestPagesWithEverNewTokens(t *testing.T) {
	pages := 0
	_, err := web.Pages(t.Context(), func(context.Context, string) ([]int, string, error) {
		pages++
		return nil, strconv.Itoa(pages), nil
	})
	assert.ErrorContains(t, err, "never ends")
}
