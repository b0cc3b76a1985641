package connect_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/path"
)

const tooLarge = "the reply is too large"

// replying opens a catalog whose server gives one reply to every question about its objects.
func replying(t *testing.T, typ string, reply http.HandlerFunc) catalog.Catalog {
	uri := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/config" {
			_, _ = io.WriteString(w, "{}")
			return
		}
		reply(w, r)
	}))
	if typ == "trino" {
		return lake(t, typ, "url="+uri+"/c", "timeout=5m")
	}
	return lake(t, typ, "uri="+uri, "timeout=5m")
}

func flooding(t *testing.T, typ, pattern string) catalog.Catalog {
	return replying(t, typ, func(w http.ResponseWriter, _ *http.Request) { ct.Flood(w, pattern) })
}

func loadOrders(t *testing.T, c catalog.Catalog) func() error {
	return func() error {
		_, err := load(t, c, "default_db.orders")
		return err
	}
}

func listTables(t *testing.T, c catalog.Catalog) func() error {
	return func() error {
		_, err := c.List(t.Context(), catalog.Relations, path.Name{"default_db"})
		return err
	}
}

func TestFloodedObjects(t *testing.T) {
	for name, pattern := range map[string]string{
		"service/columns":        `{"kind":"table","name":["t"],"columns":[«{},»{}]}`,
		"service/nulls":          `{"kind":"table","name":["t"],"COLUMNS":[«null,»{}]}`,
		"service/escaped key":    `{"kind":"table","name":["t"],"\u0063olumns":[«{},»{}]}`,
		"service/fields":         `{"kind":"table","name":["t"],"columns":[{"type":"struct","fields":[«{},»{}]}]}`,
		"service/name":           `{"kind":"table","name":[«"",»""]}`,
		"service/properties":     `{"kind":"table","name":["t"],"properties":{«"#":"",»"":""}}`,
		"service/body":           `{"kind":"view","name":["t"],"body":{"sql":"SELECT «1,»1"}}`,
		"service/broken UTF-8":   `{"kind":"table","name":["«` + "\xff\xff\xff\xff" + `»"]}`,
		"iceberg/columns":        `{"metadata":{"schemas":[{"fields":[«{},»{}]}]}}`,
		"iceberg/schemas":        `{"metadata":{"schemas":[«{},»{}]}}`,
		"iceberg/fields":         `{"metadata":{"schema":{"fields":[{"type":{"type":"struct","fields":[«{},»{}]}}]}}}`,
		"lance/columns":          `{"schema":{"fields":[«{},»{}]}}`,
		"unity/columns":          `{"name":"t","columns":[«{},»{}]}`,
		"unity/type as JSON":     `{"name":"t","columns":[{"type_json":"«{},»{}"}]}`,
		"unity/type as text":     `{"name":"t","columns":[{"type_text":"struct<«a:int,»a:int>"}]}`,
		"unity/properties":       `{"name":"t","properties":{«"#":"",»"":""}}`,
		"elasticsearch/columns":  `{"t":{"mappings":{"properties":{«"#":{},»"":{}}}}}`,
		"elasticsearch/indices":  `{«"#":{"mappings":{}},»"":{}}`,
		"elasticsearch/metadata": `{"t":{"mappings":{"_meta":{"doris":{"array_fields":[«"",»""]}}}}}`,
		"trino/rows":             `{"stats":{"state":"FINISHED"},"data":[«[],»[]]}`,
		"trino/cells":            `{"stats":{"state":"FINISHED"},"data":[[«0,»0]]}`,
		"trino/error":            `{"error":{"message":"«a »"}}`,
		"trino/type":             `{"stats":{"state":"FINISHED"},"data":[["c","row(«a date,»a date)",""]]}`,
	} {
		t.Run(name, func(t *testing.T) {
			typ, _, _ := strings.Cut(name, "/")
			ct.RefusesCheaply(t, tooLarge, loadOrders(t, flooding(t, typ, pattern)))
		})
	}
}

func TestFloodedListings(t *testing.T) {
	for typ, pattern := range map[string]string{
		"service":       `{"entries":[«{},»{}]}`,
		"iceberg":       `{"identifiers":[«{},»{}]}`,
		"lance":         `{"tables":[«"",»""]}`,
		"unity":         `{"tables":[«{},»{}]}`,
		"elasticsearch": `[«{},»{}]`,
	} {
		t.Run(typ, func(t *testing.T) { ct.RefusesCheaply(t, tooLarge, listTables(t, flooding(t, typ, pattern))) })
	}
}

func TestAFloodInPages(t *testing.T) {
	page := strings.Repeat(`{"name":"`+strings.Repeat("x", 1000)+`"},`, 1000)
	c := replying(t, "service", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"next_page_token":"%sx","entries":[%s{}]}`, r.URL.Query().Get("page_token"), page)
	})
	ct.RefusesCheaply(t, tooLarge, listTables(t, c))
}

func TestACompressedFlood(t *testing.T) {
	c := replying(t, "service", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		compressor := gzip.NewWriter(w)
		ct.Flood(compressor, `{"columns":[«{},»{}]}`)
		_ = compressor.Close()
	})
	ct.RefusesCheaply(t, tooLarge, loadOrders(t, c))
}

func TestAFloodedError(t *testing.T) {
	c := replying(t, "service", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		ct.Flood(w, `{"message":"«a »"}`)
	})
	ct.RefusesCheaply(t, "403", loadOrders(t, c))
}

// repeated joins count items, each with its number.
func repeated(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

func answering(t *testing.T, typ, reply string) catalog.Catalog {
	return replying(t, typ, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) })
}

// The tests from here on measure no memory, so they may run together, once those above have ended.

func TestTheWidestTableLoads(t *testing.T) {
	t.Parallel()
	const columns = 100_000 // the most that a session takes
	const unityColumn = `{"name":"c%[1]d","type_text":"int","type_json":"{\"name\":\"c%[1]d\",\"type\":\"integer\",\"nullable\":true,\"metadata\":{}}"}`
	for typ, reply := range map[string]string{
		"service":       `{"kind":"table","name":["default_db","orders"],"columns":[` + repeated(columns, `{"name":"c%d","type":"int"}`) + `]}`,
		"iceberg":       `{"metadata":{"schema":{"fields":[` + repeated(columns, `{"name":"c%d","type":"int"}`) + `]}}}`,
		"lance":         `{"schema":{"fields":[` + repeated(columns, `{"name":"c%d","type":{"type":"int32"}}`) + `]}}`,
		"unity":         `{"name":"orders","columns":[` + repeated(columns, unityColumn) + `]}`,
		"elasticsearch": `{"orders":{"mappings":{"properties":{` + repeated(columns, `"c%d":{"type":"integer"}`) + `}}}}`,
		"trino":         `{"stats":{"state":"FINISHED"},"data":[` + repeated(columns, `["c%d","integer",""]`) + `]}`,
	} {
		table, err := load(t, answering(t, typ, reply), "default_db.orders")
		require.NoError(t, err, typ)
		assert.Equal(t, columns, len(table.Columns), typ)
	}
}

func TestATableWithALongHistoryLoads(t *testing.T) {
	t.Parallel()
	const pattern = `{"metadata":{"schema":{"fields":[{"name":"id","type":"int"}]},
		"snapshots":[«{"manifest-list":"#","summary":{"operation":"append"}},»{}]}}`
	assert.NoError(t, loadOrders(t, flooding(t, "iceberg", pattern))())
}

func TestAMillionTablesAreListed(t *testing.T) {
	t.Parallel()
	const tables = 1_000_000
	c := answering(t, "unity", `{"tables":[`+repeated(tables, `{"name":"orders_%d"}`)+`]}`)
	entries, err := c.List(t.Context(), catalog.Relations, path.Name{"db"})
	require.NoError(t, err)
	assert.Equal(t, tables, len(entries))
}
