package postgres_test

import (
	"context"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
)

func hostOf(t *testing.T, server string) string {
	address, err := url.Parse(ct.Server(t, server))
	require.NoError(t, err)
	return address.Host
}

func secureAdmin(t *testing.T) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), ct.Server(t, "POSTGRESTLS"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func TestLiveTLSOptions(t *testing.T) {
	var certificate []byte
	require.NoError(t, secureAdmin(t).QueryRow(t.Context(), "SELECT pg_read_binary_file(current_setting('ssl_cert_file'))").Scan(&certificate))
	checkTLSOptions(t, hostOf(t, "POSTGRES"), hostOf(t, "POSTGRESTLS"), ct.File(t, certificate))
}

// The server asks the role cleartext for its password as it is, and the role scram for SCRAM.
func TestLiveSignIn(t *testing.T) {
	admin, host := secureAdmin(t), hostOf(t, "POSTGRESTLS")
	for _, role := range []string{"cleartext", "scram"} {
		_, err := admin.Exec(t.Context(), "DROP ROLE IF EXISTS "+role+"; CREATE USER "+role+" PASSWORD '"+strings.ReplaceAll(password, "'", "''")+"'")
		require.NoError(t, err)
	}
	assert.NoError(t, load(t, host, "", ct.Keys("user=cleartext")))
	for option, refusal := range strictSignIns {
		assert.ErrorContains(t, load(t, host, option, ct.Keys("user=cleartext")), refusal, option)
	}
	assert.NoError(t, load(t, host, "channelBinding=require&requireAuth=scram-sha-256", ct.Keys("user=scram")))
	assert.ErrorContains(t, load(t, host, "channelBinding=require&sslmode=disable", ct.Keys("user=scram")), "channel binding")
	assert.ErrorContains(t, load(t, host, "channelBinding=require", ct.Keys("user=postgres")), "channel binding")
}
