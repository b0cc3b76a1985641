package bridge_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/bridge"
)

type values = map[string]string

func newStore(t *testing.T, entries ...registry.Entry) registry.Store {
	store, err := registry.Open(t.TempDir())
	require.NoError(t, err)
	for _, e := range entries {
		_, err := registry.Add(t.Context(), store, e)
		require.NoError(t, err)
	}
	return store
}

func open(t *testing.T, store registry.Store) (*bridge.Registry, []connect.Definition) {
	state, err := store.Read(t.Context())
	require.NoError(t, err)
	require.Empty(t, state.Corrupt)
	return bridge.New(store, state, "")
}

// session returns a new session's bridge, and the first of its definitions.
func session(t *testing.T, store registry.Store) (*bridge.Registry, connect.Definition) {
	r, definitions := open(t, store)
	return r, definitions[0]
}

func stored(t *testing.T, store registry.Store, name string) registry.Entry {
	state, err := store.Read(t.Context())
	require.NoError(t, err)
	return state.Entries[name]
}

func TestEntriesOpenInTheConnectorsTerms(t *testing.T) {
	t.Setenv("REG_A", "secret")
	for _, c := range []struct {
		connector string
		stored    values
		typ       string
		want      values
	}{
		{"postgresql", values{"connection-url": "u", "connection-user": "me", "connection-password": "literal", "sqlpath.timeout": "1s"},
			"postgresql", values{"url": "u", "user": "me", "password": "literal", "timeout": "1s"}},
		{"mysql", values{"connection-url": "u", "connection-password": "${ENV:REG_A}"}, "mysql", values{"url": "u", "password": "secret"}},
		{"hive", values{"hive.metastore.uri": "u", "s3.aws-secret-key": "${ENV:ONLY_IN_TRINO}"}, "hive", values{"uri": "u"}},
		{"iceberg", values{"hive.metastore.uri": "u"}, "iceberg", values{"type": "hive", "uri": "u"}},
		{"iceberg", values{"iceberg.catalog.type": "REST", "iceberg.rest-catalog.uri": "u", "iceberg.rest-catalog.oauth2.token": "@baleia-secret[env:REG_A]"},
			"iceberg", values{"uri": "u", "token": "secret"}},
	} {
		r, d := session(t, newStore(t, registry.Entry{Name: "c", Connector: c.connector, Properties: c.stored}))
		assert.NotContains(t, d.Properties["connection-password"], "literal")
		got, err := r.Resolve(d)
		require.NoError(t, err)
		assert.Equal(t, connect.Definition{Name: "c", Type: c.typ, Properties: c.want}, got)
	}
}

func TestOtherEntriesAreUnchecked(t *testing.T) {
	for want, e := range map[string]registry.Entry{
		"iceberg connector with glue":  {Connector: "iceberg", Properties: values{"iceberg.catalog.type": "glue"}},
		"iceberg connector with sigv4": {Connector: "iceberg", Properties: values{"iceberg.catalog.type": "rest", "iceberg.rest-catalog.security": "SIGV4"}},
		"hive connector with kerberos": {Connector: "hive", Properties: values{"hive.metastore.authentication.type": "KERBEROS"}},
		"memory connector":             {Connector: "memory", Properties: values{"k": "${ENV:ONLY_IN_TRINO}"}},
	} {
		e.Name = "c"
		r, d := session(t, newStore(t, e))
		_, err := r.Resolve(d)
		assert.ErrorIs(t, err, catalog.ErrUnknown)
		assert.ErrorContains(t, err, want)
	}
}

func TestStatementsAreStoredInTrinosTerms(t *testing.T) {
	for _, c := range []struct {
		typ       string
		given     values
		connector string
		want      values
		opensAs   string
	}{
		{"hms", values{"hive.metastore.uris": "u", "include_database_list": "a"}, "hive", values{"hive.metastore.uri": "u", "sqlpath.include_database_list": "a"}, "hive"},
		{"jdbc", values{"jdbc_url": "jdbc:mysql://h", "user": "me"}, "mysql", values{"connection-url": "jdbc:mysql://h", "connection-user": "me"}, "mysql"},
		{"postgresql", values{"connection-url": "u"}, "postgresql", values{"connection-url": "u"}, "postgresql"},
		{"iceberg", values{"uri": "thrift://h"}, "iceberg", values{"iceberg.catalog.type": "hive_metastore", "hive.metastore.uri": "thrift://h"}, "iceberg"},
		{"iceberg", values{"uri": "u", "token": "t"}, "iceberg", values{
			"iceberg.catalog.type": "rest", "iceberg.rest-catalog.uri": "u", "iceberg.rest-catalog.security": "OAUTH2", "iceberg.rest-catalog.oauth2.token": "t",
		}, "iceberg"},
		{"doris", values{"url": "u"}, "mysql", values{"connection-url": "u"}, "mysql"},
		{"jdbc", values{"connection-url": "jdbc:mariadb://h"}, "mariadb", values{"connection-url": "jdbc:mariadb://h"}, "mariadb"},
		{"jdbc", values{"url": "jdbc:trino://h"}, "sqlpath", values{"sqlpath.type": "jdbc", "sqlpath.url": "jdbc:trino://h"}, "jdbc"},
		{"unchecked", nil, "sqlpath", values{"sqlpath.type": "unchecked"}, "unchecked"},
		{"memory", nil, "memory", values{"sqlpath.type": "memory"}, "memory"},
		{"unity", values{"uri": "u"}, "sqlpath", values{"sqlpath.type": "unity", "sqlpath.uri": "u"}, "unity"},
	} {
		store := newStore(t)
		first, _ := open(t, store)
		d := connect.Definition{Name: "c", Type: c.typ, Properties: c.given}
		require.NoError(t, first.Create(t.Context(), d))
		assert.Equal(t, registry.Entry{Name: "c", Connector: c.connector, Properties: c.want}, stored(t, store, "c"))

		now, err := first.Resolve(d)
		require.NoError(t, err)
		next, d := session(t, store)
		later, err := next.Resolve(d)
		require.NoError(t, err)
		assert.Equal(t, c.opensAs, now.Type)
		assert.Equal(t, now, later, "the next session opens the same catalog")
	}
}

func TestAlterWritesOnlyWhatChanged(t *testing.T) {
	store := newStore(t, registry.Entry{Name: "c", Connector: "mysql", Properties: values{"connection-url": "old", "connection-password": "kept"}})
	r, d := session(t, store)
	_, err := registry.Update(t.Context(), store, "c", registry.Edit{Set: values{"connection-url": "theirs"}})
	require.NoError(t, err)
	for _, set := range []values{{"user": "first"}, {"connection-user": "second"}} {
		maps.Copy(d.Properties, set)
		require.NoError(t, r.Replace(t.Context(), "c", d))
	}
	d.Name = "renamed"
	require.NoError(t, r.Replace(t.Context(), "c", d))
	assert.Equal(t, values{"connection-url": "theirs", "connection-password": "kept", "connection-user": "second"}, stored(t, store, "renamed").Properties)
	opened, err := r.Resolve(d)
	require.NoError(t, err)
	assert.Equal(t, values{"url": "theirs", "password": "kept", "user": "second"}, opened.Properties)
}
