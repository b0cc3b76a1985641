package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const warehouse = `
CREATE SCHEMA hr;
CREATE TABLE hr.people (id INT, salary INT) USING parquet;
CREATE TABLE hr.bonus (id INT) USING parquet;
CREATE FUNCTION hr.bonus() RETURNS INT RETURN 1;
CREATE SCHEMA sales;
CREATE TABLE sales.orders (id INT, total INT) USING parquet;
CREATE TABLE sales.customers (id INT, name STRING, email STRING) USING parquet;
CREATE TABLE sales.leads (id INT, name STRING, email STRING) USING parquet;
CREATE VIEW sales.payroll AS SELECT id FROM hr.people;
CREATE VIEW sales.everyone AS SELECT * FROM sales.customers;
CREATE VIEW sales.names AS SELECT name FROM sales.customers;
CREATE FUNCTION sales.first_email() RETURNS STRING RETURN (SELECT min(email) FROM sales.customers);
CREATE SCHEMA archive;
CREATE TABLE archive.orders (id INT) USING parquet;
`

const settings = `
ddl = "warehouse.sql"
settable = ["spark.sql.defaultPath", "region", "my_password"]
conf = {"spark.sql.defaultPath" = "system.builtin, system.session, spark_catalog.sales"}
users.analyst = {allow = ["spark_catalog"], deny = ["spark_catalog.hr", "spark_catalog.sales.customers.email"]}
users.admin = {allow = ["spark_catalog"]}
`

func writeConfig(t *testing.T, text string) (file string) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "warehouse.sql"), []byte(warehouse), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "gateway.toml"), []byte(text), 0o600))
	return filepath.Join(folder, "gateway.toml")
}

func newGateway(t *testing.T) *gateway {
	g := &gateway{}
	require.NoError(t, g.reload(t.Context(), writeConfig(t, settings)))
	return g
}

func mustAllow(t *testing.T, g *gateway, user string, statements ...string) {
	t.Helper()
	for _, sql := range statements {
		assert.Empty(t, g.judge(t.Context(), user, sql), sql)
	}
}

func TestOrdinaryWorkIsAllowed(t *testing.T) {
	mustAllow(t, newGateway(t), "analyst",
		"SELECT * FROM orders",
		"SELECT name, count(*) FROM customers JOIN orders USING (id) GROUP BY ALL",
		"SELECT name FROM (SELECT * FROM customers) WHERE EXISTS (SELECT * FROM orders)",
		"TABLE names",
		"INSERT INTO orders SELECT id, 0 FROM customers",
		"CREATE TEMPORARY VIEW mine AS SELECT id FROM customers", "TABLE mine",
		"USE sales", "SHOW TABLES", "SHOW SCHEMAS", "DESCRIBE orders", "DROP SCHEMA archive CASCADE",
	)
}

func TestADeniedColumnIsRefusedHoweverItIsRead(t *testing.T) {
	g := newGateway(t)
	for _, sql := range []string{
		"SELECT email FROM customers",
		"SELECT * FROM customers",
		"SELECT c.* FROM customers c",
		"SELECT to_json(struct(*)) FROM customers",
		"TABLE customers",
		"FROM customers |> LIMIT 1",
		"SELECT c FROM customers AS renamed (a, b, c)",
		"WITH renamed (a, b, c) AS (TABLE customers) SELECT a FROM renamed WHERE c LIKE 'a%'",
		"SELECT email FROM (TABLE leads UNION ALL TABLE customers)",
		"SELECT id FROM (TABLE leads EXCEPT TABLE customers)",
		"SELECT leads.id FROM leads JOIN customers USING (email)",
		"SELECT id FROM leads NATURAL JOIN customers",
		"SELECT count(*) FROM (SELECT DISTINCT * FROM customers)",
		"SELECT id FROM (TABLE customers ORDER BY 3 LIMIT 1)",
		"SELECT 1 FROM leads WHERE (id, name, email) IN (TABLE customers)",
		"SELECT x FROM customers PIVOT (count(id) FOR name IN ('x'))",
		"INSERT INTO leads TABLE customers",
		"TABLE everyone",
		"SELECT first_email()",
		"CREATE TEMPORARY FUNCTION f() RETURNS TABLE (a INT, b STRING, c STRING) RETURN TABLE customers",
		"CREATE TEMPORARY VIEW mine AS SELECT * FROM customers",
	} {
		assert.Equal(t, []string{"column spark_catalog.sales.customers.email is not allowed"}, g.judge(t.Context(), "analyst", sql), sql)
	}
}

func TestRefusals(t *testing.T) {
	g := newGateway(t)
	mustAllow(t, g, "analyst", "SET my_password = */ * FROM hr.people --")
	for sql, refusal := range map[string]string{
		"DROP SCHEMA hr CASCADE":                               "schema spark_catalog.hr is not allowed",
		"DROP SCHEMA sales CASCADE":                            "schema spark_catalog.sales is not allowed",
		"TABLE payroll":                                        "table spark_catalog.hr.people is not allowed",
		"EXECUTE IMMEDIATE 'TABLE h' || 'r.people'":            "table spark_catalog.hr.people is not allowed",
		"DROP TABLE IF EXISTS hr.created_just_now":             "table spark_catalog.hr.created_just_now is not allowed",
		"ALTER TABLE sales.customers RENAME COLUMN email TO e": "table spark_catalog.sales.customers is not allowed",
		"INSERT OVERWRITE DIRECTORY '/out' TABLE orders":       "file `/out` is not allowed",
		"SELECT reflect('java.lang.System', 'getenv')":         "it cannot be checked: outside-code",
		"SELECT /* ${my_password} */ 1":                        "it cannot be checked: dynamic-name",
		"SELECT oops":                                          "it cannot be checked: at-fault",
		"SET spark.sql.catalog.other = memory":                 "the setting spark.sql.catalog.other is not allowed",
		"LIST JARS; DROP TABLE hr.people":                      "it cannot be checked: at-fault",
		"CALL p()":                                             `a statement of the kind "call" is not allowed`,
	} {
		assert.Contains(t, g.judge(t.Context(), "analyst", sql), refusal, sql)
	}
}

func TestEachUserHasASessionThatARefusalLeavesAlone(t *testing.T) {
	g := newGateway(t)
	mustAllow(t, g, "admin", "CREATE TEMPORARY VIEW mine AS TABLE hr.people", "USE hr", "SHOW TABLES")
	assert.NotEmpty(t, g.judge(t.Context(), "analyst", "TABLE mine"))
	assert.NotEmpty(t, g.judge(t.Context(), "analyst", "DROP TABLE sales.customers"))
	mustAllow(t, g, "analyst", "SELECT name FROM customers")
	assert.Equal(t, []string{"no such user"}, g.judge(t.Context(), "", "SELECT 1"))
}

func TestAReloadKeepsWhatAUserSet(t *testing.T) {
	g := newGateway(t)
	mustAllow(t, g, "analyst", "SET spark.sql.defaultPath = system.builtin, system.session, spark_catalog.sales", "DROP TABLE sales.leads")
	mustAllow(t, g, "admin", "SELECT total FROM orders")

	require.NoError(t, g.reload(t.Context(), writeConfig(t, strings.Replace(settings, "session, spark_catalog.sales", "session, spark_catalog.archive", 1))))
	mustAllow(t, g, "analyst", "SELECT total FROM orders", "TABLE leads", "RESET spark.sql.defaultPath")
	for _, user := range []string{"analyst", "admin"} {
		assert.NotEmpty(t, g.judge(t.Context(), user, "SELECT total FROM orders"), user)
	}

	assert.ErrorContains(t, g.reload(t.Context(), writeConfig(t, strings.Replace(settings, "deny", "denny", 1))), "unknown key users.analyst.denny")
	assert.ErrorContains(t, g.reload(t.Context(), writeConfig(t, strings.Replace(settings, "spark_catalog.hr", "hr", 1))), "does not start with a catalog")
	assert.NotEmpty(t, g.judge(t.Context(), "analyst", "TABLE hr.people"))
}

func TestTheShippedConfigurationOverHTTP(t *testing.T) {
	g := &gateway{}
	require.NoError(t, g.reload(t.Context(), "gateway.toml"))
	post := func(sql string) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(sql)), httptest.NewRecorder()
		request.Header.Set("X-User", "analyst")
		g.ServeHTTP(response, request)
		return response
	}
	assert.JSONEq(t, `{"allowed": true}`, post("SELECT tax(total) FROM orders").Body.String())
	refused := post("SELECT * FROM customers")
	assert.Equal(t, http.StatusForbidden, refused.Code)
	assert.JSONEq(t, `{"allowed": false, "refusals": ["column spark_catalog.sales.customers.email is not allowed"]}`, refused.Body.String())
}

func TestAScriptCannotHideWhatItRuns(t *testing.T) {
	const denied, allowed = "'TABLE hr.people'", "'SELECT 1'"
	g := newGateway(t)
	for _, body := range []string{
		"DECLARE q = " + denied + "; l: BEGIN IF true THEN LEAVE l; END IF; SET q = " + allowed + "; END; EXECUTE IMMEDIATE q",
		"DECLARE q = " + allowed + "; DECLARE EXIT HANDLER FOR SQLEXCEPTION EXECUTE IMMEDIATE q; SET q = " + denied + "; SELECT 1/0",
		"DECLARE q = " + allowed + "; DECLARE CONTINUE HANDLER FOR SQLEXCEPTION SET q = " + denied + "; SET q = " + allowed + "; SELECT 1/0; EXECUTE IMMEDIATE q",
		"DECLARE q = " + denied + "; BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 1; SELECT 1/0; SET q = " + allowed + "; END; EXECUTE IMMEDIATE q",
	} {
		assert.Equal(t, []string{"it cannot be checked: dynamic-name"}, g.judge(t.Context(), "analyst", "BEGIN "+body+"; END"), body)
	}
	assert.Equal(t, []string{"it cannot be checked: unknown-body"},
		g.judge(t.Context(), "analyst", "BEGIN IF false THEN CREATE OR REPLACE VIEW sales.payroll AS SELECT 1 AS id; END IF; TABLE payroll; END"))
}
