package connect_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/remote/icebergtest"
)

const (
	icebergREST = "spark.sql.gravitino.icebergREST."
	lanceREST   = "spark.sql.gravitino.lanceREST."
	policyKey   = "spark.sql.gravitino.REST.registrationPolicy="
)

// gravitino answers as Gravitino's IcebergCatalogOperations does, which no release has yet.
func gravitino(t *testing.T, names ...string) string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = `{"name":"` + name + `","later":"field"}`
	}
	return serve(t, routes("<html>404</html>", map[string]string{
		"/iceberg/gravitino/v1/management/catalogs?": `{"catalogs":[` + strings.Join(items, ",") + `]}`,
		"/lance/v1/namespace/$/list?":                `{"namespaces":["vectors"],"page_token":"p2"}`,
		"/lance/v1/namespace/$/list?page_token=p2":   `{"namespaces":["images"],"page_token":null}`,
	}))
}

// renames registers each catalog that it has a name for.
type renames map[string]string

func (r renames) ShouldRegister(format, name string) bool   { return r[format+":"+name] != "" }
func (r renames) RegisteredName(format, name string) string { return r[format+":"+name] }

func namesOf(catalogs *connect.Catalogs) (names []string) {
	for _, entry := range catalogs.Entries() {
		names = append(names, entry.Name)
	}
	return names
}

func warningsTo(warnings *[]string) connect.Option {
	return connect.WithWarnings(func(message string) { *warnings = append(*warnings, message) })
}

func TestDiscoveryPrecedence(t *testing.T) {
	uri := gravitino(t, "prod", "mine", "tuned")
	const lanceExtension = "org.lance.spark.extensions.LanceSparkSessionExtensions"
	catalogs := open(t, connect.WithPolicy(renames{"iceberg:prod": "live", "iceberg:mine": "stolen", "iceberg:tuned": "tuned", "lance:images": "images"}), settings(
		icebergREST+"uri="+uri+"/iceberg/", lanceREST+"uri="+uri+"/lance", "spark.sql.extensions="+lanceExtension,
		icebergREST+"catalogProperties.uri=http://stray.invalid", icebergREST+"catalogProperties.warehouse=stray", icebergREST+"catalogProperties.scope=all",
		".mine=memory", ".tuned.warehouse=other", ".tuned.uri="+uri+"/own", ".live.scope=narrow",
	))
	assert.Equal(t, []string{"images", "live", "tuned"}, namesOf(catalogs))
	assert.Equal(t, connect.FromDiscovery, entryOf(t, catalogs, "live").Origin)
	assert.Equal(t, uri+"/own", entryOf(t, catalogs, "tuned").Address)
	const key = "spark.sql.catalog."
	session, err := catalogs.NewSession()
	require.NoError(t, err)
	for key, want := range map[string]string{
		key + "live": icebergClass, key + "live.type": "rest", key + "live.uri": uri + "/iceberg/", key + "live.warehouse": "prod",
		key + "tuned": icebergClass, key + "tuned.type": "rest", key + "tuned.scope": "all",
		key + "images": lanceClass, key + "images.impl": "rest", key + "images.uri": uri + "/lance", key + "images.parent": "images",
		"spark.sql.extensions": lanceExtension + ",org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
		key + "live.scope":     "narrow", key + "tuned.warehouse": "other", key + "mine": "memory",
	} {
		got, _ := session.Conf(key)
		assert.Equal(t, want, got, key)
	}
}

func TestDiscoveredCatalogWorks(t *testing.T) {
	server := icebergtest.New(t)
	uri := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer sesame", r.Header.Get("Authorization"))
		if strings.HasPrefix(r.URL.Path, "/gravitino/") {
			icebergtest.Reply(http.StatusOK, `{"catalogs":[{"name":"prod"}]}`)(w, r)
			return
		}
		assert.True(t, r.URL.Path != "/v1/config" || r.URL.RawQuery == "warehouse=prod", r.URL)
		server.ServeHTTP(w, r)
	}))
	t.Setenv("GRAVITINO_TOKEN", "sesame")
	catalogs := open(t, settings(icebergREST+"uri="+uri, icebergREST+"catalogProperties.token=${env:GRAVITINO_TOKEN}"))
	_, err := load(t, entryOf(t, catalogs, "prod").Catalog, "db.orders")
	assert.NoError(t, err)
}

const (
	discoveryPlugin = "org.apache.gravitino.spark.connector.plugin.restcatalog.GravitinoLakehouseRESTDiscoveryPlugin"
	gravitinoPlugin = "org.apache.gravitino.spark.connector.plugin.GravitinoSparkPlugin"
)

func TestDiscoveryFailures(t *testing.T) {
	uri := gravitino(t, "a", "b", "vectors")
	both := []string{icebergREST + "uri=" + uri + "/iceberg"}
	for want, c := range map[string]struct {
		conf   []string
		policy renames
	}{
		"must come before":                 {conf: append(both, "spark.plugins="+gravitinoPlugin+", "+discoveryPlugin)},
		"no provider for paimon":           {conf: []string{"spark.sql.gravitino.paimonREST.uri=" + uri}},
		"the setting is blank":             {conf: []string{lanceREST + "uri= "}},
		"registrationPolicy is blank":      {conf: append(both, policyKey)},
		"com.example.Policy":               {conf: append(both, policyKey+"com.example.Policy")},
		"catalogProperties has no name":    {conf: append(both, icebergREST+"catalogProperties.=x")},
		"no route that lists its catalogs": {conf: []string{icebergREST + "uri=" + uri}},
		"a catalog with no name":           {conf: []string{icebergREST + "uri=" + gravitino(t, " ") + "/iceberg"}},
		"would read the environment":       {conf: []string{icebergREST + "uri=" + gravitino(t, "${ENV:HOME}") + "/iceberg"}},
		"repeated a page token":            {conf: []string{lanceREST + "uri=" + serve(t, icebergtest.Reply(http.StatusOK, `{"page_token":"x"}`))}},
		"duplicate name vectors":           {conf: append(both, lanceREST+"uri="+uri+"/lance")},
		"duplicate name same":              {conf: both, policy: renames{"iceberg:a": "same", "iceberg:b": "same"}},
		"collides with a catalog of your":  {conf: append(both, ".mine=memory"), policy: renames{"iceberg:a": "mine"}},
		"not a valid catalog name":         {conf: both, policy: renames{"iceberg:a": "a-b"}},
	} {
		options := []connect.Option{settings(c.conf...)}
		if c.policy != nil {
			options = append(options, connect.WithPolicy(c.policy))
		}
		_, err := connect.Open(t.Context(), options...)
		assert.ErrorContains(t, err, want)
	}
}

func TestDiscoveryWarnings(t *testing.T) {
	for want, conf := range map[string][]string{
		`skipping the iceberg catalog "a-b"`: {icebergREST + "uri=" + gravitino(t, "a-b") + "/iceberg", "spark.plugins=" + discoveryPlugin + "," + gravitinoPlugin},
		"lists no catalogs":                  {icebergREST + "uri=" + gravitino(t) + "/iceberg"},
		"lanceRest.uri is ignored":           {"spark.sql.gravitino.lanceRest.uri=http://never.invalid"},
		"but no spark.sql.gravitino":         {"spark.plugins=" + discoveryPlugin},
	} {
		var warnings []string
		assert.Empty(t, open(t, settings(conf...), warningsTo(&warnings)).Entries())
		require.Len(t, warnings, 1)
		assert.Contains(t, warnings[0], want)
	}
}
