package web

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Go reads the variables once, at the first request over https. No other test here makes one.
func TestOnlyHTTPSGoesThroughAProxy(t *testing.T) {
	const proxy = "http://127.0.0.1:18400"
	for variable, value := range map[string]string{"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "NO_PROXY": "", "no_proxy": ""} {
		t.Setenv(variable, value)
	}
	tunnel, err := tunnelingProxy(httptest.NewRequest(http.MethodGet, "https://lake.example", nil))
	require.NoError(t, err)
	assert.Equal(t, proxy, tunnel.String())

	reader, err := tunnelingProxy(httptest.NewRequest(http.MethodGet, "http://lake.example", nil))
	require.NoError(t, err)
	assert.Nil(t, reader)
}
