package audit_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/check"
	"sqlpath.example/sqlpath.git/internal/diag"
)

// logOf takes lines as "SQL" or "session: SQL", where "session@schema" also states a schema.
func logOf(each ...string) project {
	for i, line := range each {
		context, sql, hasContext := strings.Cut(line, ": ")
		if !hasContext {
			context, sql = "", line
		}
		session, schema, _ := strings.Cut(context, "@")
		each[i] = fmt.Sprintf(`{"session": %q, "schema": %q, "sql": %q}`, session, schema, sql)
	}
	return project{file: "log.jsonl", text: lines(each...)}
}

// faultyLines returns the numbers of the lines with an error.
func (p project) faultyLines(t *testing.T) (numbers []int) {
	_, err := check.Run(t.Context(), p.open(t), check.Options{}, audit.InOrder(func(c check.Checked) error {
		for _, f := range c.Findings {
			if f.Severity == diag.Error {
				numbers = append(numbers, f.Line)
				break
			}
		}
		return nil
	}))
	require.NoError(t, err)
	return numbers
}

func TestCheckOfALog(t *testing.T) {
	const stage, readStage, readSpare = "CREATE TEMP VIEW stage AS SELECT 1 AS id", "SELECT id FROM stage", "SELECT id FROM spare"
	for name, c := range map[string]struct {
		log    project
		faulty []int
	}{
		"a schema":               {logOf("a: USE utils", "b: "+readSpare, "a: "+readSpare), []int{2}},
		"a stated schema":        {logOf("a@utils: SELECT 1", "a: "+readSpare, "a: USE sales", "a: "+readSpare, "a@utils: "+readSpare), []int{4}},
		"a path":                 {logOf("a: SET PATH = "+utilsFirst, "a: "+readSpare, "b: "+readSpare), []int{3}},
		"a view":                 {logOf("a: "+readStage, "a: "+stage, "a: "+readStage, "b: "+readStage, "a: SELECT di FROM stage"), []int{1, 4, 5}},
		"a view that is dropped": {logOf("a: "+stage, "a: DROP VIEW stage", "a: "+readStage), []int{3}},
		"a view that fails":      {logOf("a: CREATE TEMP VIEW stage AS SELECT nope", "a: "+readStage, "b: "+readStage), []int{1, 3}},
		"a USE that fails":       {logOf("a: USE spark_catalog.no.such", "a: "+readStage, "a: USE sales", "a: "+readStage), []int{1, 4}},
		"a global view":          {logOf("a: CREATE GLOBAL TEMP VIEW g AS SELECT 1", "b: SELECT 1 FROM global_temp.g"), nil},
		"a table":                {logOf("a: CREATE TABLE stage (id INT)", "b: "+readStage, "a: SELECT di FROM stage", "b: SELECT 1 FROM utils.stage"), []int{3, 4}},
		"a new schema":           {logOf("a: CREATE SCHEMA s", "b: CREATE TABLE s.t (id INT)", "c: SELECT id FROM s.t", "c: USE s"), nil},
		"a new column":           {logOf("a: ALTER TABLE cust ADD COLUMN age INT", "b: SELECT age FROM cust", "b: SELECT aeg FROM cust", "b: SELECT age FROM orders"), []int{3, 4}},
		"no sessions":            {logOf(readStage, stage, readStage, "SELECT id FROM stgae"), []int{1, 4}},
		"some sessions":          {logOf("a: "+stage, readStage, "CREATE TEMP VIEW v AS SELECT 1", "b: SELECT 1 FROM v"), nil},
		"a function":             {logOf("CREATE TEMPORARY FUNCTION f() RETURNS INT RETURN 1", "SELECT f()", "SELECT g()"), []int{3}},
		"a variable":             {logOf("DECLARE rate = 1", "SELECT rate", "SET VAR rate = 2", "SELECT raet"), []int{4}},
		"a view over a table":    {logOf("CREATE TEMP VIEW cust AS SELECT 1 AS age", "SELECT age FROM cust", "SELECT aeg FROM cust"), []int{3}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.faulty, c.log.faultyLines(t)) })
	}
}

func TestDiffOfALog(t *testing.T) {
	for name, c := range map[string]struct {
		log                   project
		path, migration, want string
	}{
		"a rebinding":                {logOf("a@utils: SELECT 1", "a: USE sales", "a: SELECT tax(1)"), utilsFirst, "", "unsafe"},
		"none in that schema":        {logOf("a: USE utils", "b: SELECT 1", "a: SELECT tax(1)"), utilsFirst, "", "safe"},
		"a path of its own":          {logOf("a: SET PATH = SYSTEM_PATH, spark_catalog.sales", "a: SELECT tax(1)"), utilsFirst, "", "safe"},
		"a path from the default":    {logOf("a: SET PATH = DEFAULT_PATH", "a: SELECT tax(1)"), utilsFirst, "", "unsafe"},
		"a view that is passed":      {logOf("a@utils: "+shadowCust, "a: "+readCust), utilsFirst, "", "unsafe"},
		"a failure that is mended":   {logOf("SELECT id FROM spare"), utilsFirst, "", "uncertain fails-before"},
		"a failure on both sides":    {logOf("SELECT id FROM nowhere"), utilsFirst, "", "uncertain fails-before"},
		"a view of an earlier line":  {logOf("CREATE TEMP VIEW v AS SELECT 1", "SELECT 1 FROM v"), utilsFirst, "", "safe"},
		"one that the path may pass": {logOf("CREATE TEMP VIEW spare AS SELECT 1", "SELECT 1 FROM spare"), utilsFirst, "", "uncertain unchecked-name"},
		"a USE of no session":        {logOf("USE utils", readCust), "", "DROP TABLE utils.cust", "uncertain run-time-name"},
		"and a stated schema":        {logOf("USE utils", "@sales: "+readCust), "", "DROP TABLE utils.cust", "safe"},
		"and another table":          {logOf("USE utils", readCust), "", "DROP TABLE utils.spare", "safe"},
		"a USE of another session":   {logOf("a: USE utils", "b: "+readCust), "", "DROP TABLE utils.cust", "safe"},
		"a column of a shared name":  {logOf("a: "+shadowCust, readCust), "", "ALTER TABLE sales.cust DROP COLUMN name", "uncertain unknown-columns run-time-name"},
		"a column of an altered one": {logOf("a: ALTER TABLE cust ADD COLUMN age INT", "b: "+readCust), "", "ALTER TABLE sales.cust DROP COLUMN name", "uncertain undone-change unknown-columns"},
		"a table made if absent":     {logOf("a: CREATE TABLE IF NOT EXISTS cust (name STRING)", "b: "+readCust), "", "DROP TABLE sales.cust", "uncertain undone-change unchecked-name"},
	} {
		t.Run(name, func(t *testing.T) {
			c.log.path, c.log.migration = c.path, c.migration
			assert.Equal(t, c.want, verdictOf(c.log.diff(t)))
		})
	}
}

func TestSessionsOfALongLogDoNotDependOnTheCores(t *testing.T) {
	const sessions, rounds = 101, 20
	var each []string
	var want []int
	for i := range sessions * rounds {
		sql := [...]string{"USE utils", "SELECT id FROM spare", "USE sales", "SELECT id FROM spare"}[i/sessions%4]
		each = append(each, fmt.Sprintf("%d: %s", i%sessions, sql))
		if i/sessions%4 == 3 {
			want = append(want, i+1)
		}
	}
	log := logOf(each...)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 8} {
		runtime.GOMAXPROCS(cores)
		assert.Equal(t, want, log.faultyLines(t))
	}
}
