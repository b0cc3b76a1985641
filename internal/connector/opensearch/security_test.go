package opensearch

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

func TestTheSchemeOfABareHost(t *testing.T) {
	for _, c := range []struct {
		host string
		keys props.Properties
		want string
	}{
		{"node:9200", nil, "http://node:9200"},
		{"node:9200", props.Properties{"SSL": "yes"}, "https://node:9200"},
		{"node:9200", props.Properties{"user": "me", "password": "made-up"}, "https://node:9200"},
		{"node:9200", props.Properties{"header.Authorization": "ApiKey made-up"}, "https://node:9200"},
		{"me:made-up@node:9200", nil, "https://me:made-up@node:9200"},
		{"node:9200", props.Properties{"password": "made-up", "ssl": "false"}, "http://node:9200"},
		{"http://node:9200", props.Properties{"password": "made-up"}, "http://node:9200"},
		{"localhost:9200", props.Properties{"password": "made-up"}, "http://localhost:9200"},
	} {
		addresses, err := addressesOf(c.host, c.keys)
		require.NoError(t, err)
		assert.Equal(t, []string{c.want}, addresses, c.keys)
	}
}
