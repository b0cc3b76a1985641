package mysql_test

import (
	"database/sql"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
)

func hostOf(t *testing.T, server string) string {
	address, err := url.Parse(ct.Server(t, server))
	require.NoError(t, err)
	return address.Host
}

func TestLiveTLSOptions(t *testing.T) {
	plain, secured := hostOf(t, "MARIADB"), hostOf(t, "MARIADBTLS")
	var certificate []byte
	admin := ct.Closing(sql.Open("mysql", "root@tcp("+secured+")/"))(t)
	require.NoError(t, admin.QueryRow("SELECT LOAD_FILE(@@ssl_cert)").Scan(&certificate))
	checkTLSOptions(t, plain, secured, ct.File(t, certificate))
}
