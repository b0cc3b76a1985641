package resolve_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

func rowsOf(t *testing.T, s *resolve.Session, sql string) string {
	var lines []string
	for _, row := range mustExec(t, s, sql).Rows {
		lines = append(lines, strings.Join(cells(row), "|"))
	}
	return strings.Join(lines, "\n")
}

// The expected cells are those that Spark 4.3 gives.
func TestDescribeShowsComments(t *testing.T) {
	s := newSession(t)
	for _, step := range []struct{ sql, describe, want string }{
		{"CREATE SCHEMA s COMMENT 'ours'", "DESCRIBE SCHEMA s", "Comment|ours"},
		{"COMMENT ON SCHEMA s IS 'theirs'", "DESCRIBE SCHEMA s", "Comment|theirs"},
		{`CREATE TABLE s.t (id INT COMMENT 'it\'s', n INT) USING parquet COMMENT 'all'`, "DESCRIBE s.t", "id|int|it's\nn|int|NULL"},
		{"ALTER TABLE s.t ALTER COLUMN id COMMENT 'key'", "DESCRIBE s.t id", "comment|key"},
		{"ALTER TABLE s.t ADD COLUMNS (x INT COMMENT 'added')", "DESCRIBE EXTENDED s.t", "Comment|all|"},
		{"COMMENT ON COLUMN s.t.n IS 'count'", "DESCRIBE s.t", "id|int|key\nn|int|count\nx|int|added"},
		{"COMMENT ON TABLE s.t COLUMN (n IS NULL)", "DESCRIBE s.t", "n|int|NULL"},
		{"COMMENT ON TABLE s.t IS 'some'", "DESCRIBE EXTENDED s.t AS JSON", `"comment":"some"`},
		{"ALTER TABLE s.t SET TBLPROPERTIES ('comment' = 'none')", "DESCRIBE EXTENDED s.t", "Comment|none|"},
		{"CREATE TABLE s.c AS SELECT id, id + 1 AS n FROM s.t", "DESCRIBE s.c", "id|int|key\nn|"},
		{"CREATE VIEW s.v (a COMMENT 'first', b) COMMENT 'seen' AS SELECT id, x FROM s.t", "DESCRIBE s.v", "a|int|first\nb|int|added"},
		{"ALTER VIEW s.v AS SELECT id FROM s.t", "DESCRIBE EXTENDED s.v", "Comment|seen|"},
		{"CREATE FUNCTION s.f(x INT COMMENT 'in') RETURNS INT COMMENT 'same' RETURN x", "DESCRIBE FUNCTION EXTENDED s.f", "'in')\nReturns: int\nComment: same"},
	} {
		mustExec(t, s, step.sql)
		assert.Contains(t, rowsOf(t, s, step.describe), step.want, step.sql)
	}
	assert.Empty(t, rowsOf(t, s, "SHOW TBLPROPERTIES s.t"))
}

func TestShowCreateTable(t *testing.T) {
	opaque := catalog.NewMemory(catalog.Traits{Views: true},
		&catalog.Object{Kind: catalog.View, Name: path.Name{"s", "v"}},
		&catalog.Object{Kind: catalog.Table, Name: path.Name{"s", "t"}, Columns: []catalog.Column{{Name: "odd"}}})
	s := newSession(t, resolve.WithCatalog("lake", opaque))
	mustExec(t, s,
		"CREATE TABLE t (d DATE, `a b` STRUCT<x: ARRAY<INT> COMMENT 'in'> COMMENT 'it\\'s') USING parquet PARTITIONED BY (d) "+
			"COMMENT 'see s3a://id:hunter2@bucket' TBLPROPERTIES ('k' = 'v', 'password' = 'hunter2')",
		"CREATE VIEW v (day COMMENT 'when') AS SELECT d FROM t", "CREATE TEMPORARY VIEW tv AS SELECT 1")
	for name, want := range map[string]string{
		"t": "CREATE TABLE spark_catalog.default.t (\n  `a b` STRUCT<x: ARRAY<INT> COMMENT 'in'> COMMENT 'it\\'s',\n  d DATE)\nUSING parquet\n" +
			"PARTITIONED BY (d)\nCOMMENT 'see s3a://id:*XXX@bucket'\nTBLPROPERTIES (\n  'k' = 'v',\n  'password' = '*XXX')\n",
		"v": "CREATE VIEW default.v (\n  day COMMENT 'when')\nWITH SCHEMA COMPENSATION\nAS SELECT d FROM t\n",
	} {
		res := mustExec(t, s, "SHOW CREATE TABLE "+name)
		require.Len(t, res.Rows, 1)
		assert.Equal(t, want, *res.Rows[0][0])
		assert.Equal(t, resolve.PartialAnswer, res.Warnings[0].Code)
	}
	for name, why := range map[string]string{"lake.s.v": "query is not known", "lake.s.t": "`odd` is not known", "t AS SERDE": "SerDe"} {
		res := mustExec(t, s, "SHOW CREATE TABLE "+name)
		assert.Nil(t, res.Rows)
		assert.Contains(t, res.Warnings[0].Message, why)
	}
	_, err := s.Exec(t.Context(), "SHOW CREATE TABLE tv")
	assert.ErrorContains(t, err, "EXPECT_PERMANENT_VIEW_NOT_TEMP")
}
