package connect_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/catalogtest"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/catalog/snapshot"
	"sqlpath.example/sqlpath.git/internal/remote/web"
	"sqlpath.example/sqlpath.git/path"
)

const jsonType = "application/json"

func freshName() string { return "ns_" + strings.ToLower(rand.Text()[:8]) }

func quoted(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

// runEverywhere runs the contract on a catalog, on its snapshot, and on it behind the connector service.
func runEverywhere(t *testing.T, c catalog.Catalog, holds ...*catalog.Object) {
	t.Run("direct", func(t *testing.T) { catalogtest.Run(t, c, holds...) })
	t.Run("snapshot", func(t *testing.T) { catalogtest.Run(t, snapshotOf(t, c).Catalogs()[0].Catalog, holds...) })
	t.Run("service", func(t *testing.T) {
		handler := connect.NewHandler(map[string]catalog.Catalog{"lake": c}, "sesame")
		uri := serve(t, conforming(t, "../../docs/connector-service.yaml", "/", handler))
		catalogtest.Run(t, lake(t, "service", "uri="+uri, "token=sesame"), holds...)
	})
}

func snapshotOf(t *testing.T, c catalog.Catalog) *snapshot.Snapshot {
	var text bytes.Buffer
	require.NoError(t, snapshot.Write(t.Context(), &text, []snapshot.Catalog{{Name: "lake", Catalog: c}}, snapshot.Options{}))
	file := filepath.Join(t.TempDir(), "snapshot.json")
	require.NoError(t, os.WriteFile(file, text.Bytes(), 0o600))
	read, err := snapshot.Read(file)
	require.NoError(t, err)
	return read
}

const idSchema = `{"type":"struct","schema-id":0,"fields":[{"id":1,"name":"id","type":"long","required":false}]}`

func TestIcebergLive(t *testing.T) {
	uri, ns := liveServer(t, "ICEBERG"), freshName()
	namespaces := uri + "/v1/namespaces"
	post(t, namespaces, jsonType, `{"namespace":["`+ns+`"]}`)
	post(t, namespaces+"/"+ns+"/tables", jsonType, `{"name":"orders","properties":{"format-version":"3","team":"sales"},
		"partition-spec":{"spec-id":0,"fields":[{"source-id":2,"name":"region","transform":"identity"},{"source-id":4,"name":"day","transform":"day"}]},
		"schema":{"type":"struct","fields":[
			{"id":1,"name":"id","type":"long","required":true},
			{"id":2,"name":"region","type":"string","required":true,"write-default":"EU"},
			{"id":3,"name":"Price","type":"decimal(10, 2)","required":false},
			{"id":4,"name":"at","type":"timestamptz","required":false},
			{"id":5,"name":"tags","required":false,"type":{"type":"map","key-id":6,"key":"uuid","value-id":7,"value-required":false,
				"value":{"type":"list","element-id":8,"element-required":false,
					"element":{"type":"struct","fields":[{"id":9,"name":"seen","type":"timestamp","required":false}]}}}}]}}`)
	post(t, namespaces+"/"+ns+"/tables", jsonType, `{"name":"old","properties":{"format-version":"1"},"schema":`+idSchema+`}`)
	createView := func(name, dialect string) {
		post(t, namespaces+"/"+ns+"/views", jsonType, `{"name":"`+name+`","schema":`+idSchema+`,"properties":{},"view-version":{"version-id":1,
			"timestamp-ms":1,"schema-id":0,"summary":{},"default-namespace":["`+ns+`"],
			"representations":[{"type":"sql","sql":"SELECT id FROM orders","dialect":"`+dialect+`"}]}}`)
	}
	createView("recent", "spark")
	createView("foreign", "trino")
	id := []catalog.Column{column("id", "bigint")}
	holds := []*catalog.Object{
		{
			Kind: catalog.Table, Name: path.Name{ns, "orders"}, Provider: "iceberg",
			PartitionColumns: []string{"region"}, Properties: map[string]string{"team": "sales"},
			Columns: []catalog.Column{
				notNull(id[0]), hasDefault(notNull(column("region", "string"))), column("Price", "decimal(10,2)"),
				column("at", "timestamp"), column("tags", "map<string,array<struct<seen:timestamp_ntz>>>"),
			},
		},
		{Kind: catalog.Table, Name: path.Name{ns, "old"}, Columns: id},
		{Kind: catalog.View, Name: path.Name{ns, "recent"}, Columns: id, Body: &catalog.Body{SQL: "SELECT id FROM orders", Namespace: path.Name{ns}}},
	}
	for _, name := range awkward {
		post(t, namespaces, jsonType, fmt.Sprintf(`{"namespace":%s}`, quoted(path.Name{ns, "in " + name})))
		post(t, namespaces+"/"+ns+"%1F"+web.Escape("in "+name)+"/tables", jsonType, fmt.Sprintf(`{"name":%s,"schema":%s}`, quoted(name), idSchema))
		holds = append(holds, table(ns, "in "+name, name))
	}
	c := lake(t, icebergClass, "type=rest", "uri="+uri, "rest-page-size=2")
	runEverywhere(t, c, holds...)

	foreign, err := load(t, c, ns+".foreign")
	require.NoError(t, err)
	require.Nil(t, foreign.Body)
}

func createLanceTable(t *testing.T, uri string, id ...string) {
	rows, err := os.ReadFile("testdata/orders.arrows")
	require.NoError(t, err)
	post(t, uri+"/v1/table/"+web.Escape(strings.Join(id, "$"))+"/create", "application/vnd.apache.arrow.stream", string(rows))
}

func TestLanceLive(t *testing.T) {
	uri, parent := liveServer(t, "LANCE"), freshName()
	post(t, uri+"/v1/namespace/"+parent+"/create", jsonType, "{}")
	post(t, uri+"/v1/namespace/"+parent+"$db/create", jsonType, "{}")
	createLanceTable(t, uri, parent, "db", "orders")
	holds := []*catalog.Object{{Kind: catalog.Table, Name: path.Name{"db", "orders"}, Provider: "lance", Columns: []catalog.Column{
		notNull(column("id", "bigint")), column("name", "string"), column("price", "decimal(10,2)"), column("at", "timestamp"),
		column("tags", "array<string>"), column("vec", "array<float>"), column("addr", "struct<city:string>"),
		column("ok", "boolean"), column("day", "date"),
	}}}
	for i, name := range awkward {
		name = fmt.Sprint(i, name) // the contract expects some of the bare names to be absent
		createLanceTable(t, uri, parent, "db", name)
		holds = append(holds, table("db", name))
	}
	t.Run("parent", func(t *testing.T) {
		runEverywhere(t, lake(t, lanceClass, "impl=rest", "uri="+uri, "parent="+parent), holds...)
	})
	t.Run("discovered", func(t *testing.T) {
		c := entryOf(t, open(t, settings("spark.sql.gravitino.lanceREST.uri="+uri)), parent).Catalog
		catalogtest.Run(t, c, holds...)
		_, err := load(t, c, "db$orders")
		require.ErrorIs(t, err, catalog.ErrNotFound, "the delimiter in a name must not split it")
	})
	t.Run("single level", func(t *testing.T) {
		catalogtest.Run(t, lake(t, "lance", "uri="+uri, "parent="+parent+".db", "single_level_ns=true"), table("default", "orders"))
	})
}
