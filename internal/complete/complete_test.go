package complete_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/complete"
	"sqlpath.example/sqlpath.git/resolve"
)

func sessionAfter(t testing.TB, statements ...string) *resolve.Session {
	session, err := resolve.NewSession(resolve.WithConf("spark.sql.catalog.lake", "memory"))
	require.NoError(t, err)
	for _, sql := range statements {
		_, err := session.Exec(t.Context(), sql)
		require.NoError(t, err, sql)
	}
	return session
}

func warehouse(t testing.TB) *resolve.Session {
	return sessionAfter(t,
		"CREATE SCHEMA sales", "CREATE SCHEMA utils", "CREATE NAMESPACE lake.raw", "USE sales",
		"CREATE TABLE lake.raw.events (id INT)",
		"CREATE TABLE orders (id INT, total INT, lines ARRAY<STRUCT<sku: STRING, qty: INT>>) USING delta",
		"CREATE TABLE people (id INT, home STRUCT<city: STRING, geo: STRUCT<lat: INT>>) USING delta",
		"CREATE TABLE utils.rates (rate INT) USING delta",
		"CREATE FUNCTION utils.tax(x INT) RETURNS INT RETURN x",
		"CREATE TEMPORARY VIEW `open orders` AS TABLE orders",
		"SET PATH = DEFAULT_PATH, spark_catalog.utils",
	)
}

// offered completes a text at its §.
func offered(t testing.TB, session *resolve.Session, marked string) string {
	before, after, _ := strings.Cut(marked, "§")
	var texts []string
	for _, offer := range complete.At(t.Context(), session, before+after, len(before)).Offers {
		texts = append(texts, offer.Text)
	}
	return strings.Join(texts, " ")
}

func TestOffers(t *testing.T) {
	const (
		ofOrders   = "id lines orders total"
		containers = "lake sales spark_catalog system utils"
	)
	session := warehouse(t)
	for marked, want := range map[string]string{
		// Columns, wherever the statement ends or is broken.
		"SELECT § FROM orders":                                   ofOrders,
		"SELECT id, §, FROM orders WHERE id >":                   ofOrders,
		"SELECT FROM orders WHERE §":                             ofOrders,
		"SELECT CASE WHEN (1 + abs(§ FROM orders":                ofOrders,
		"SELECT 1 FROM orders WHERE CASE WHEN id BETWEEN §":      ofOrders,
		"USE x; SELECT § FROM orders; SELECT 1 FROM people":      ofOrders,
		"WITH c AS (SELECT 1 FROM orders WHERE id IN (1, §":      ofOrders,
		"SELECT § FROM orders WHERE ${filter}":                   ofOrders,
		"SELECT tot§al FROM orders":                              "total",
		"SELECT o.§ FROM orders o, people p":                     "id lines total",
		"SELECT total AS due FROM orders ORDER BY du§":           "due",
		"SELECT (SELECT 1 FROM people WHERE o.t§) FROM orders o": "total",
		"WITH c (a, b) AS (SELECT 1, 2) SELECT c.§ FROM c":       "a b",
		"FROM orders |> SELECT total AS t |> WHERE §":            "t",
		"SELECT 1 FROM orders JOIN people USING (§":              "id",
		"SELECT * EXCEPT (§) FROM people":                        "home id",
		"INSERT INTO people (id, §":                              "home id",
		"UPDATE people SET §":                                    "home id",
		"ALTER TABLE people DROP COLUMN §":                       "home id",
		"MERGE INTO people p USING orders o ON p.id = o.§":       "id lines total",
		"CREATE FUNCTION f(amount INT) RETURN amo§":              "amount",
		"BEGIN DECLARE n_rows INT; SET n_§":                      "n_rows",

		"WITH x AS (SELECT tot§ FROM orders": "total",

		// Fields.
		"SELECT home.§ FROM people":                           "city geo",
		"SELECT p.home.geo.§ FROM people p":                   "lat",
		"SELECT lines[0].§ FROM orders":                       "qty sku",
		"SELECT transform(lines, l -> l.§) FROM orders":       "qty sku",
		"SELECT l.§ FROM orders LATERAL VIEW inline(lines) l": "qty sku",

		// Objects.
		"SELECT * FROM §":                    "`open orders` default lake orders people rates sales spark_catalog system utils",
		"SELECT * FROM orders JOIN pe§":      "people",
		"WITH recent AS (SELECT 1) TABLE r§": "rates recent",
		"DROP TABLE ra§":                     "range",
		"MERGE INTO ord§":                    "orders",
		"DESCRIBE ord§":                      "orders",
		"SELECT * FROM lake.§":               "raw",
		"SELECT * FROM `lake`.raw.e§":        "events",
		"SELECT * FROM `open o§":             "`open orders`",
		"SELECT * FROM ope§":                 "`open orders`",
		"SELECT * FROM nowhere.§":            "",
		"SELECT 1+array_cont§":               "array_contains",
		"SELECT utils.§":                     "tax",
		"SELECT builtin.array_cont§(a, 1)":   "array_contains",
		"USE §":                              "default " + containers,
		"SHOW TABLES IN u§":                  "utils",
		"SET CATALOG la§":                    "lake",

		// Paths and settings.
		"SET PATH = DEF§":                              "DEFAULT_PATH spark_catalog.default",
		"set path = current_schema, sys§":              "system.builtin system.session system_path",
		"SET PATH = spark_catalog.§":                   "default sales utils",
		"SET PATH = ut§":                               "spark_catalog.utils",
		"SET PATH = system.§":                          "builtin session",
		"SET PATH = la§":                               "lake",
		"SET spark.sql.defaultPath = spark_catalog.u§": "utils",
		"SET spark.sql.defaultP§":                      "defaultPath",
		"RESET spark.sql.path.§":                       "enabled",
		"SET PA§":                                      "PATH",

		// Keywords, and where nothing fits.
		"sel§":                          "select",
		"TABLE orders ORDER BY id DES§": "DESC",
		"INSERT §":                      "INTO OVERWRITE WITH",
		"SELECT 'ord§' FROM orders":     "",
		"SELECT 'to§":                   "",
		"SELECT 1 -- ord§":              "",
		"SELECT 1§":                     "",
	} {
		assert.Equal(t, want, offered(t, session, marked), marked)
	}
}

func TestAPathOffersWholeSchemas(t *testing.T) {
	assert.Subset(t, strings.Fields(offered(t, warehouse(t), "SET PATH = §")), []string{"DEFAULT_PATH", "PATH", "spark_catalog.utils", "system.builtin", "lake"})
}

func TestTextThatCannotBeMendedIsGivenUp(t *testing.T) {
	session := warehouse(t)
	assert.Equal(t, "orders", offered(t, session, "SELECT "+strings.Repeat("( ] ", 5000)+"FROM ord§"))
	assert.Empty(t, offered(t, session, strings.Repeat("\xff`'(", 1000)+"§"))
}
