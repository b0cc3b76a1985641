package diff_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/resolve"
)

const warehouse = `CREATE TABLE orders (id INT, cid INT, total INT) USING delta;
CREATE TABLE cust (cid INT, name INT) USING delta;
CREATE TABLE copy (cid INT, name INT) USING delta;
CREATE TABLE homes (id INT, at STRUCT<x: INT, y: INT>) USING delta;
CREATE TABLE pins (id INT, at STRUCT<x: INT, y: INT>) USING delta;
CREATE VIEW large AS SELECT id FROM orders WHERE EXISTS (SELECT 1 FROM cust WHERE total > 5);
CREATE VIEW everyone AS SELECT * FROM cust;
CREATE VIEW different AS SELECT DISTINCT * FROM cust;
CREATE VIEW sums AS SELECT id, total AS due FROM orders;
CREATE VIEW above AS SELECT id FROM sums WHERE due > 1;
CREATE VIEW outside AS SELECT p.x FROM ext.a p, ext.b q;
CREATE FUNCTION top(total INT) RETURNS INT RETURN (SELECT max(cid) FROM cust WHERE cid > total);
CREATE FUNCTION less(a INT, b INT) RETURNS INT RETURN a - b;
CREATE FUNCTION listed() RETURNS TABLE (a INT, b INT) RETURN SELECT * FROM cust;
DECLARE total = 1; DECLARE a = 1; DECLARE b = 1`

// unchanged is the effect of a control.
const unchanged diff.Effect = ""

// meaningCases holds, for each change, the one effect that it has on each statement.
var meaningCases = map[string]map[string]diff.Effect{
	"ALTER TABLE cust ADD COLUMN total INT": {
		"SELECT total FROM cust": diff.Rebound,
		"SELECT cid AS total, total + 1 FROM (SELECT * FROM cust UNION ALL SELECT * FROM cust)": diff.Rebound,
		"SELECT cid AS total FROM (SELECT * FROM cust UNION ALL TABLE cust) GROUP BY total":     diff.Rebound,
		"SELECT cid FROM (TABLE cust UNION ALL TABLE cust) ORDER BY total":                      diff.Rebound,
		"BEGIN FOR SELECT * FROM cust DO SELECT total; END FOR; END":                            diff.Rebound,
		"EXECUTE IMMEDIATE 'SELECT id FROM orders NATURAL JOIN cust'":                           diff.Reshaped,
		"SELECT count(*) FROM large":                                        diff.Rebound,
		"SELECT top(1)":                                                     diff.Rebound,
		"SELECT id FROM orders NATURAL JOIN cust":                           diff.Reshaped,
		"SELECT *, 1 AS one FROM cust":                                      diff.Reshaped,
		"SELECT * FROM cust, orders":                                        diff.Reshaped,
		"SELECT cid FROM (SELECT DISTINCT * FROM cust)":                     diff.Reshaped,
		"SELECT cid FROM different":                                         diff.Reshaped,
		"SELECT cid FROM (TABLE cust UNION TABLE cust)":                     diff.Reshaped,
		"SELECT cid FROM (TABLE cust EXCEPT ALL TABLE cust)":                diff.Reshaped,
		"SELECT n FROM (SELECT count(*) n, * FROM cust GROUP BY ALL)":       diff.Reshaped,
		"SELECT count(DISTINCT *) n FROM cust":                              diff.Reshaped,
		"SELECT hash(*) h FROM cust":                                        diff.Reshaped,
		"SELECT struct(*) s FROM cust":                                      diff.Reshaped,
		"SELECT `1` FROM cust PIVOT (sum(name) FOR cid IN (1))":             diff.Reshaped,
		"SELECT TRANSFORM (*) USING 'cat' FROM cust":                        diff.Reshaped,
		"INSERT INTO ext.t SELECT * FROM cust":                              diff.Reshaped,
		"SELECT 1 FROM orders WHERE (id, cid) IN (TABLE cust)":              diff.Broken,
		"SELECT (SELECT * EXCEPT (name) FROM cust)":                         diff.Broken,
		"TABLE cust UNION ALL TABLE copy":                                   diff.Broken,
		"SELECT x FROM cust c(x, y)":                                        diff.Broken,
		"SET VAR (a, b) = (TABLE cust)":                                     diff.Broken,
		"SELECT 1 FROM cust JOIN ext.t WHERE t.a = total":                   diff.Uncertain,
		"SELECT 1 FROM cust NATURAL JOIN ext.t":                             diff.Uncertain,
		"SELECT * FROM cust":                                                diff.Noted,
		"TABLE cust UNION ALL TABLE cust":                                   diff.Noted,
		"CREATE TABLE saved USING delta AS TABLE cust":                      diff.Noted,
		"SELECT count(*) FROM cust":                                         unchanged,
		"SELECT * FROM everyone":                                            unchanged,
		"SELECT cid AS total FROM cust ORDER BY total":                      unchanged,
		"SELECT name FROM (SELECT * FROM cust) ORDER BY 1":                  unchanged,
		"SELECT id FROM orders JOIN cust USING (cid)":                       unchanged,
		"SELECT id FROM orders WHERE EXISTS (TABLE cust)":                   unchanged,
		"SELECT c.name, t.a FROM cust c JOIN ext.t":                         unchanged,
		"SELECT transform(array(1), total -> total) FROM cust":              unchanged,
		"INSERT INTO cust (cid, name) VALUES (1, 2)":                        unchanged,
		"INSERT INTO cust BY NAME TABLE copy":                               unchanged,
		"CACHE TABLE cust":                                                  unchanged,
		"MERGE INTO copy USING cust ON true WHEN MATCHED THEN UPDATE SET *": unchanged,
	},
	"ALTER TABLE cust ADD COLUMN city INT; ALTER TABLE copy ADD COLUMN city INT": {
		"INSERT INTO copy TABLE cust":                                       diff.Noted,
		"MERGE INTO copy USING cust ON true WHEN NOT MATCHED THEN INSERT *": diff.Noted,
	},
	"ALTER TABLE cust ADD COLUMNS (current_user STRING, all INT)": {
		"SELECT current_user FROM cust":               diff.Rebound,
		"SELECT cid, count(*) FROM cust GROUP BY all": diff.Rebound,
		"SELECT current_user() FROM cust":             unchanged,
	},
	"ALTER TABLE cust ALTER COLUMN name FIRST": {
		"TABLE cust":                 diff.Reshaped,
		"SELECT x FROM cust c(x, y)": diff.Reshaped,
		"WITH c(x, y) AS (TABLE cust) SELECT 1 FROM c WHERE y > 0": diff.Reshaped,
		"SELECT cid FROM (TABLE cust ORDER BY 1 LIMIT 1)":          diff.Reshaped,
		"SELECT cid FROM (TABLE cust ORDER BY ALL LIMIT 1)":        diff.Reshaped,
		"SELECT cid FROM (TABLE copy UNION ALL TABLE cust)":        diff.Reshaped,
		"SELECT cid FROM (TABLE copy EXCEPT TABLE cust)":           diff.Reshaped,
		"SELECT 1 FROM orders WHERE (id, cid) IN (TABLE cust)":     diff.Reshaped,
		"SELECT a FROM listed()":                                   diff.Reshaped,
		"SET VAR (a, b) = (TABLE cust)":                            diff.Reshaped,
		"INSERT INTO cust VALUES (1, 2)":                           diff.Reshaped,
		"INSERT INTO copy TABLE cust":                              diff.Reshaped,
		"INSERT INTO copy (cid, name) TABLE cust":                  diff.Reshaped,
		"INSERT INTO cust TABLE ext.t":                             diff.Reshaped,
		"INSERT OVERWRITE DIRECTORY '/d' USING csv TABLE cust":     diff.Reshaped,
		"INSERT INTO cust (cid, name) VALUES (1, 2)":               unchanged,
		"INSERT INTO cust TABLE cust":                              unchanged,
		"INSERT INTO copy BY NAME TABLE cust":                      unchanged,
		"SELECT cid FROM (SELECT DISTINCT * FROM cust)":            unchanged,
		"SELECT name FROM cust NATURAL JOIN copy":                  unchanged,
		"TABLE everyone": unchanged,
		"MERGE INTO copy USING cust ON true WHEN MATCHED THEN UPDATE SET *": unchanged,
	},
	"ALTER TABLE cust ALTER COLUMN name FIRST; CREATE OR REPLACE VIEW everyone AS SELECT * FROM cust": {
		"TABLE everyone":            diff.Reshaped,
		"SELECT name FROM everyone": unchanged,
	},
	"ALTER TABLE cust DROP COLUMN name": {
		"TABLE cust":                           diff.Reshaped,
		"SELECT 1 FROM cust NATURAL JOIN copy": diff.Reshaped,
		"MERGE INTO cust USING copy ON true WHEN MATCHED THEN UPDATE SET *": diff.Reshaped,
		"SELECT name FROM cust JOIN ext.t":                                  diff.Uncertain,
		"SELECT cid FROM (TABLE cust)":                                      unchanged,
	},
	"ALTER TABLE homes ALTER COLUMN at.y FIRST": {
		"SELECT at.* FROM homes":                                 diff.Reshaped,
		"INSERT INTO pins TABLE homes":                           diff.Reshaped,
		"INSERT INTO homes VALUES (1, (2, 3))":                   diff.Reshaped,
		"SELECT at.x FROM (TABLE pins UNION ALL TABLE homes)":    diff.Reshaped,
		"SELECT CAST(at AS STRUCT<p: INT, q: INT>).p FROM homes": diff.Reshaped,
		"INSERT INTO pins BY NAME TABLE homes":                   unchanged,
		"SELECT at.x, at FROM homes":                             unchanged,
	},
	"ALTER TABLE homes DROP COLUMN at.y":    {"SELECT at FROM homes": diff.Reshaped, "SELECT at.x FROM homes": unchanged},
	"ALTER TABLE homes ADD COLUMN at.z INT": {"SELECT at FROM homes": diff.Noted, "SELECT at.* FROM homes": diff.Noted},
	"CREATE OR REPLACE VIEW sums AS SELECT id, cid AS due FROM orders": {
		"SELECT due FROM sums": diff.Reshaped,
		"TABLE above":          diff.Reshaped,
		"SELECT id FROM sums":  diff.Noted,
	},
	"CREATE OR REPLACE VIEW sums AS SELECT id, total AS due, cid FROM orders WHERE id > 0": {"TABLE sums": diff.Noted},
	"CREATE OR REPLACE VIEW sums AS SELECT cid AS id, name AS due FROM cust":               {"SELECT count(*) FROM sums": diff.Reshaped},
	"CREATE OR REPLACE VIEW sums AS SELECT id, total AS due FROM orders":                   {"TABLE above": unchanged},
	"CREATE OR REPLACE VIEW outside AS SELECT p.x FROM ext.b p, ext.a q":                   {"TABLE outside": diff.Uncertain},
	"CREATE OR REPLACE FUNCTION top(total INT) RETURNS INT RETURN (SELECT max(name) FROM cust)": {
		"SELECT id FROM orders WHERE top(1) > 0": diff.Reshaped,
	},
	"CREATE OR REPLACE FUNCTION less(b INT, a INT) RETURNS INT RETURN a - b": {"SELECT less(1, 2)": diff.Reshaped},
	"SET spark.sql.ansi.doubleQuotedIdentifiers = true": {
		`SELECT cid FROM cust WHERE name = "name"`: diff.Rebound,
		`SELECT cid FROM cust WHERE name = 'name'`: unchanged,
	},
	"SET spark.sql.legacy.ctePrecedencePolicy = LEGACY": {
		"WITH t AS (SELECT 1 a), u AS (WITH t AS (SELECT 2 a) TABLE t) TABLE u": diff.Rebound,
		"WITH t AS (SELECT 1 a), u AS (WITH v AS (SELECT 2 a) TABLE t) TABLE u": unchanged,
	},
	"SET spark.sql.orderByOrdinal = false":                           {"SELECT cid FROM cust ORDER BY 1": diff.Reshaped},
	"SET spark.sql.legacy.parser.havingWithoutGroupByAsWhere = true": {"SELECT 1 FROM cust HAVING true": diff.Reshaped},
}

func TestMeanings(t *testing.T) {
	start, err := resolve.NewSession(resolve.WithMode(resolve.Setup), resolve.WithViewCache())
	require.NoError(t, err)
	before := migrated(t, start, strings.Split(warehouse, ";"))
	for change, statements := range meaningCases {
		after := migrated(t, before, strings.Split(change, ";"))
		for sql, want := range statements {
			changes := compare(t, before, after, sql)
			assert.Equal(t, want, worst(changes), "%s\n%s\n%+v", change, sql, changes)
		}
	}
}

func migrated(t *testing.T, s *resolve.Session, statements []string) *resolve.Session {
	s = s.Clone()
	for _, sql := range statements {
		_, err := s.Exec(t.Context(), sql)
		require.NoError(t, err, sql)
	}
	return s
}

// compare returns the changes of a statement that is sound before.
func compare(t *testing.T, before, after *resolve.Session, sql string) []diff.Change {
	was, err := before.Resolve(t.Context(), sql, resolve.Trace(), resolve.Comparable())
	assert.NoError(t, err, sql)
	now, _ := after.Resolve(t.Context(), sql, resolve.Trace(), resolve.Comparable())
	return diff.Compare(was, now, false)
}

func worst(changes []diff.Change) diff.Effect {
	for _, effect := range diff.Effects {
		for _, c := range changes {
			if c.Effect == effect {
				return effect
			}
		}
	}
	return unchanged
}
