package connect_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/icebergtest"
	"sqlpath.example/sqlpath.git/resolve"
)

// checkStaleSchemas writes to a table with a column id, while the column "extra"
// comes and goes at the server. It does so through each of the session's entry points.
func checkStaleSchemas(t *testing.T, c catalog.Catalog, table string, add, drop func()) {
	session, err := resolve.NewSession(resolve.WithCatalog("lake", c))
	require.NoError(t, err)
	for _, run := range []func(*resolve.Session, context.Context, string, ...resolve.ResolveOption) (*resolve.Result, error){
		(*resolve.Session).Exec, (*resolve.Session).Resolve,
	} {
		for _, write := range []string{"INSERT INTO " + table + " (id, extra) VALUES (1, 2)", "UPDATE " + table + " SET extra = 2"} {
			_, err := run(session, t.Context(), write)
			require.ErrorContains(t, err, "UNRESOLVED_COLUMN", write)
			add()
			_, err = run(session, t.Context(), write)
			require.NoError(t, err, "an added column is seen")
			drop()
			_, err = run(session, t.Context(), write)
			assert.ErrorContains(t, err, "UNRESOLVED_COLUMN", "a dropped column is caught")
		}
	}
}

func TestStaleSchemas(t *testing.T) {
	server := icebergtest.New(t)
	add, drop := func() { server.SetTable("orders", "id", "extra") }, func() { server.SetTable("orders", "id") }
	checkStaleSchemas(t, lake(t, "iceberg", "uri="+server.URL), "lake.db.orders", add, drop)
	checkStaleSchemas(t, lake(t, "iceberg", "uri="+server.URL), "lake.db.orders.branch_audit", add, drop)
	checkStaleSchemas(t, lake(t, "iceberg", "uri="+server.URL, "lower_case_table_names=2"), "lake.db.ORDERS", add, drop)
}

func TestStaleIcebergLive(t *testing.T) {
	uri, ns := liveServer(t, "ICEBERG"), freshName()
	tables := uri + "/v1/namespaces/" + ns + "/tables"
	post(t, uri+"/v1/namespaces", jsonType, `{"namespace":["`+ns+`"]}`)
	post(t, tables, jsonType, `{"name":"t","schema":`+idSchema+`}`)
	evolve := func(schema string) func() {
		return func() {
			post(t, tables+"/t", jsonType, `{"requirements":[],"updates":[`+schema+`]}`)
		}
	}
	evolve(`{"action":"add-schema","schema":{"type":"struct","schema-id":1,"fields":[
		{"id":1,"name":"id","type":"long","required":false},{"id":2,"name":"extra","type":"int","required":false}]}}`)()
	checkStaleSchemas(t, lake(t, icebergClass, "type=rest", "uri="+uri), "lake."+ns+".t",
		evolve(`{"action":"set-current-schema","schema-id":1}`), evolve(`{"action":"set-current-schema","schema-id":0}`))
}

func TestStaleLanceLive(t *testing.T) {
	uri, ns := liveServer(t, "LANCE"), freshName()
	post(t, uri+"/v1/namespace/"+ns+"/create", jsonType, "{}")
	createLanceTable(t, uri, ns, "t")
	table := uri + "/v1/table/" + ns + "$t"
	checkStaleSchemas(t, lake(t, lanceClass, "impl=rest", "uri="+uri), "lake."+ns+".t",
		func() {
			post(t, table+"/add_columns", jsonType, `{"new_columns":[{"name":"extra","expression":"CAST(NULL AS INT)"}]}`)
		},
		func() { post(t, table+"/drop_columns", jsonType, `{"columns":["extra"]}`) })
}
