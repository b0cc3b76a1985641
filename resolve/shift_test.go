package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

func traced(t *testing.T, sql string) *resolve.Result {
	session, err := resolve.NewSession(resolve.WithConf("db", "sales"), resolve.WithConf("spark.sql.catalog.lake", "memory"))
	require.NoError(t, err)
	for _, ddl := range []string{"CREATE SCHEMA sales", "CREATE TABLE t (a INT) USING parquet", "DECLARE v = 'sales'"} {
		_, err := session.Exec(t.Context(), ddl)
		require.NoError(t, err)
	}
	result, _ := session.Exec(t.Context(), sql, resolve.Trace())
	return result
}

func shiftText(shift resolve.Shift) string {
	text := fmt.Sprint(shift.Of, " ", shift.Home, " ", shift.Name)
	if shift.Drops {
		text += " drops"
	}
	if shift.Computed {
		text += " computed"
	}
	if shift.Guarded {
		text += " guarded"
	}
	return strings.Join(strings.Fields(text), " ")
}

func TestShifts(t *testing.T) {
	for sql, want := range map[string][]string{
		"SELECT a FROM t":                           nil,
		"SELECT FROM WHERE (":                       nil,
		"EXPLAIN CREATE TEMP VIEW x AS SELECT 1":    nil,
		"SET spark.sql.shuffle.partitions = 4":      nil,
		"EXECUTE IMMEDIATE 'SELECT ' || :n":         nil,
		"USE sales":                                 {"schema sales"},
		"USE nowhere":                               {"schema"},
		"USE spark_catalog.sales":                   {"catalog spark_catalog", "schema sales"},
		"SET CATALOG lake":                          {"catalog lake"},
		"USE ${db}":                                 {"schema sales computed"},
		"USE IDENTIFIER(v)":                         {"catalog spark_catalog computed", "schema sales computed"},
		"EXECUTE IMMEDIATE 'USE sales'":             {"schema sales"},
		"EXECUTE IMMEDIATE 'USE ' || v":             {"schema sales computed"},
		"EXECUTE IMMEDIATE :text":                   {"any computed"},
		"CREATE TEMP VEIW x":                        {"any"},
		"SET PATH = spark_catalog.sales":            {"order"},
		"SET spark.sql.path.enabled = false":        {"order"},
		"SET db = other":                            {"value db"},
		"CREATE TEMP VIEW x AS SELECT nope FROM t":  {"existence temporary system.session.x"},
		"CREATE TEMP VIEW ${unset} AS SELECT 1":     {"existence temporary computed"},
		"CREATE TABLE ${unset}.x (a INT) USING csv": {"existence stored x computed"},
		"ALTER TABLE t RENAME TO u":                 {"existence stored spark_catalog.default.t drops", "existence stored spark_catalog.default.u"},
		"BEGIN DECLARE CONTINUE HANDLER FOR SQLEXCEPTION SELECT 1; USE sales; END": {"schema sales guarded"},
	} {
		var got []string
		for _, shift := range traced(t, sql).Shifts {
			got = append(got, shiftText(shift))
		}
		assert.Equal(t, want, got, sql)
	}
}

func TestBlocks(t *testing.T) {
	sql := "BEGIN WHILE false DO IF true THEN SELECT 1; SELECT 2; ELSE SELECT 3; END IF; END WHILE; SELECT 4; END"
	var got []string
	for _, block := range traced(t, sql).Blocks {
		got = append(got, fmt.Sprint(block.Runs, ": ", sql[block.Span.Start:block.Span.End]))
	}
	assert.Equal(t, []string{
		"repeatedly: WHILE false DO IF true THEN SELECT 1; SELECT 2; ELSE SELECT 3; END IF; END WHILE",
		"perhaps: SELECT 1; SELECT 2", "perhaps: SELECT 3",
	}, got)
}
