package opensearch_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/catalogtest"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/web"
	"sqlpath.example/sqlpath.git/path"
)

const onlyID = `{"mappings":{"properties":{"id":{"type":"long"}}}}`

// cluster is the real server, with a new index. In requests, $ stands for that index's name.
type cluster struct {
	url, index string
	send       func(method, route, body string)
}

func newIndex(t *testing.T, settings string) cluster {
	c := cluster{url: ct.Server(t, "OPENSEARCH"), index: ct.Unique()}
	admin := ct.Closing(web.New(c.url, nil))(t)
	named := strings.NewReplacer("$", c.index).Replace
	c.send = func(method, route, body string) {
		require.NoError(t, admin.Do(t.Context(), web.Request{Method: method, Path: named(route), Body: []byte(named(body))}, nil))
	}
	c.send(http.MethodPut, "/$", settings)
	return c
}

func TestLiveContract(t *testing.T) {
	const awkward = "'%41`;+ü表" // the server forbids spaces, slashes and double quotes in a name
	c := newIndex(t, `{"aliases":{"$_both":{}},"mappings":{"_meta":{"doris":{"array_fields":["tags"]}},"properties":{
		"id":{"type":"long"}, "tags":{"type":"keyword"}, "big":{"type":"unsigned_long"}, "at":{"type":"date"},
		"day":{"type":"date","format":"epoch_millis||yyyy-MM-dd"}, "iso":{"type":"date","format":"strict_date_optional_time"},
		"user":{"properties":{"age":{"type":"byte"}}}, "years":{"type":"alias","path":"user.age"}, "where":{"type":"geo_point"}}}}`)
	c.send(http.MethodPut, "/$"+web.Escape(awkward), `{"aliases":{"$_both":{}},"mappings":{"properties":{"id":{"type":"text"},"a b":{"type":"short"}}}}`)
	c.send(http.MethodPut, "/.$", onlyID)
	c.send(http.MethodPut, "/$_empty", "{}")
	c.send(http.MethodPut, "/_index_template/$", `{"index_patterns":["$_stream"],"data_stream":{}}`)
	c.send(http.MethodPut, "/_data_stream/$_stream", "")
	table := func(name string, columns ...string) *catalog.Object {
		return &catalog.Object{Kind: catalog.Table, Name: path.Name{"default_db", name}, Columns: ct.Columns(columns...)}
	}
	opened := open(t, props.Properties{"hosts": c.url})
	catalogtest.Run(t, opened,
		table(c.index, "at timestamp", "big decimal(20,0)", "day date", "id bigint", "iso string", "tags array<string>",
			"user unknown", "where unknown", "years tinyint"),
		table(c.index+awkward, "a b smallint", "id string"),
		table(c.index+"_both", "a b smallint", "at timestamp", "big decimal(20,0)", "day date", "id unknown", "iso string",
			"tags array<string>", "user unknown", "where unknown", "years tinyint"),
		table(c.index+"_stream", "@timestamp timestamp"),
	)
	for _, name := range []string{"_all", "_cat", "..", "." + c.index, "<" + c.index + ">", "-" + c.index, c.index + " ", ct.Awkward, strings.Repeat("x", 9000)} {
		_, err := opened.Load(t.Context(), catalog.Relations, path.Name{"default_db", name})
		assert.ErrorIs(t, err, catalog.ErrNotFound, "%.40s", name)
	}
	empty, err := opened.Load(t.Context(), catalog.Relations, path.Name{"default_db", c.index + "_empty"})
	require.NoError(t, err)
	assert.Nil(t, empty.Columns)
	catalogtest.Run(t, open(t, props.Properties{"hosts": c.url, "include_hidden_index": "true"}), table("."+c.index, "id bigint"))
}

func TestLiveOutages(t *testing.T) {
	c := newIndex(t, onlyID)
	ct.Outages(t, strings.TrimPrefix(c.url, "http://"), path.Name{"default_db", c.index}, openAt)
}

// A field cannot be dropped, so the index is made anew.
func TestLiveSchemaChanges(t *testing.T) {
	c := newIndex(t, onlyID)
	ct.SchemaChanges(t, ct.Conf("es", "hosts", c.url), "c.default_db."+c.index, func(present bool) {
		if present {
			c.send(http.MethodPut, "/$/_mapping", `{"properties":{"extra":{"type":"long"}}}`)
			return
		}
		c.send(http.MethodDelete, "/$", "")
		c.send(http.MethodPut, "/$", onlyID)
	})
}
