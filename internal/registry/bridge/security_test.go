package bridge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/connector/plan"
	"sqlpath.example/sqlpath.git/internal/registry"
)

func TestAnEntrysSecurityOptionsReachItsConnector(t *testing.T) {
	const metastore, postgres = "thrift://127.0.0.1:18400", "jdbc:postgresql://127.0.0.1:18400/db"
	for _, c := range []struct {
		connector string
		stored    values
		refused   string
	}{
		{"postgresql", values{"connection-url": postgres + "?gssEncMode=REQUIRE"}, "gssEncMode"},
		{"postgresql", values{"connection-url": postgres, "credential-provider.type": "KEYSTORE"}, "credential-provider.type"},
		{"postgresql", values{"connection-url": postgres + "?channelBinding=require", "sqlpath.channelBinding": "disable"}, "channelBinding"},
		{"postgresql", values{"connection-url": postgres, "credential-provider.type": "INLINE"}, ""},
		{"hive", values{
			"hive.metastore.uri": metastore, "hive.metastore.thrift.client.ssl.enabled": "true",
			"hive.metastore.thrift.client.ssl.trust-certificate":          "ca.jks",
			"hive.metastore.thrift.client.ssl.trust-certificate-password": "${ENV:ONLY_IN_TRINO}",
		}, "trust-certificate names a Java trust store"},
		{"hive", values{
			"hive.metastore.uri": metastore, "hive.security": "read-only", "hive.dfs.verify-checksum": "true",
			"hive.hdfs.authentication.type": "KERBEROS", "azure.auth-type": "${ENV:ONLY_IN_TRINO}",
		}, ""},
	} {
		store := newStore(t, registry.Entry{Name: "c", Connector: c.connector, Properties: c.stored})
		catalogs, err := connect.Open(t.Context(), plan.AsOption[connect.Option](func(s *plan.Sources) { s.Registry.Store = store }))
		require.NoError(t, err)
		require.Len(t, catalogs.Entries(), 1)
		problem := catalogs.Entries()[0].Problem
		if c.refused == "" {
			assert.NoError(t, problem)
		} else {
			assert.ErrorContains(t, problem, c.refused)
		}
		require.NoError(t, catalogs.Close())
	}
}
