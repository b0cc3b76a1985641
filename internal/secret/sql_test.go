package secret_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
)

func TestSecretsThatTheEngineNeverSees(t *testing.T) {
	for _, marked := range []string{
		"CREATE TABLE t USING jdbc OPTIONS (user 'u', password '§p\\'w''§', dbtable 'tokens', a 'b')",
		`CREATE TABLE t USING jdbc OPTIONS (path r'C:\', password r'§raw§')`,
		"CREATE TABLE t /* a /* b */ it's */ USING jdbc OPTIONS (password $x$§pw§$x$)",
		"CREATE TABLE t USING es OPTIONS (es.net.http.auth.pass '§pw§', `gcs.json-key` = \"§{\n}§\")",
		"CREATE TABLE t USING jdbc OPTIONS (password = concat('§a§', '§b§') || '§c§', user 'u')",
		"ALTER TABLE t SET TBLPROPERTIES ('basic.auth.user.info' '§u:§' '§pw§')",
		"COPY INTO t FROM 'x' WITH (CREDENTIAL (AZURE_SAS_TOKEN = '§t§') ENCRYPTION (MASTER_KEY = '§k§'))",
		"SELECT * FROM t WITH ('password' = '§pw§') WHERE token = 'abc'",
		"SELECT * FROM read_kafka(password => '§pw§', `kafka.sasl.jaas.config` => '§x§', max_tokens => 5, topic => 'a')",
		"SELECT f(map('a', 'token', 'Authorization', '§Bearer x§', 'b', 'c'))",
		"SELECT * FROM parquet.`s3a://id:§k y§@bucket/x`",
		"SELECT 'jdbc:mysql://u:§it''s§@h/db'",
		"SELECT 1 -- from postgres://u:§pw§@h\n/* , password '§old§'*/",
		"SELECT 1 /* was https://h/v1?x_token=§a b§&page=1 */",
		"SELECT 1 /* jdbc:oracle:thin:me§/pw§@h */",
		"COPY INTO t FROM 's3://b' CREDENTIALS = (AWS_SECRET_KEY = '§k§')",
		"SELECT 'jdbc:sqlserver://h;user = u; password = §pw§; a = b', 'Server=h;Password = §pw§', 'JDBC:ORACLE:thin:u/§pw§@//h'",
		"SELECT '?sv=1&sig=§s§', 'jdbc:mysql://h?user=u&password=' || '§pw§', 'postgres://u:' || '§pw@h§'",
		`SELECT '{"type": "a", "private_key": "§k\"k§"}', "{\"token\":\"§t§\"}", 'x required username="u" password="§pw§"'`,
		`CREATE FUNCTION f() RETURNS INT LANGUAGE PYTHON AS $$ return connect(host="h", password='§pw§') $$`,
		"SELECT 'host=h\npassword=§p w§\nthe rest'",
		`SELECT 1 /* password '§a--b§' */ -- .option("password", "§pw§")`,
		"SELECT f(token => concat('§a§', s['field']), secret => lower('postgres://u:§pw§@h'))",
	} {
		sql, masked := unmark(marked)
		assert.Equal(t, masked, secret.MaskSQL(sql))
		assert.Equal(t, masked, numberedMask.ReplaceAllString(secret.FindIn(sql).Bindable().Text, secret.Mask))
	}
}

var numberedMask = regexp.MustCompile(`\*XXX\d`)

func TestTheEngineCanTellSecretsApart(t *testing.T) {
	assert.Equal(t, "SELECT map('pass', '*XXX'), map('pass', '*XXX2'), map('pass', '*XXX')",
		secret.FindIn("SELECT map('pass', 'a'), map('pass', 'b'), map('pass', 'a')").Bindable().Text)
}

func TestSecretsThatTheEngineNeeds(t *testing.T) {
	for _, marked := range []string{
		"SET spark.sql.catalog.lake.token=§abc§",
		"set /* why */ `my.password` = §a b 'c;d' e§ ;\nSELECT 1",
		"SET spark.x.password §no-equals§",
		"SET spark.x.password=§--dashes§",
		"SET spark.x.password=§a;b§",
		"SETT spark.x.password = §misspelled§",
		"spark.master local\nspark.hadoop.fs.s3a.secret.key §properties§",
		"SET a.url=jdbc:sqlserver://h; password=§after a space§",
		"password=§a piece§",
		"SET hivevar:db_password=§it's§",
		"BEGIN SET a.token=§x§; SELECT 1; END",
		"SET a.url=jdbc:oracle:thin:me/§pw§@//h:1521/db",
		"SET a.url=jdbc:sqlserver://h;user=u;password=§pw§",
		"SET a.url=`postgres://u:§p w§@h`",
		"CREATE CATALOG c PROPERTIES ('type'='jdbc', 'password' = '§a\\'b§', 'uri'='http://u:§pw§@h')",
		`CREATE CATALOG c USING postgresql WITH ("connection-password" = '§pw§')`,
		`ALTER CATALOG c SET PROPERTIES ("token"="§t§")`,
		"EXECUTE IMMEDIATE 'SET a.password=§x§'",
		"EXECUTE IMMEDIATE 'CREATE TABLE t USING jdbc OPTIONS (password ''§pw§'', token \\'§t§\\')'",
		`EXECUTE IMMEDIATE 'CREATE TABLE t USING jdbc ' || 'OPTIONS (password "§pw§")'`,
		"SET var.password=§pw§",
		"SET spark.driver.extraJavaOptions=-Dapi.token=§t§",
		"SET VAR db_password = '§pw§'",
		"DECLARE db_password STRING DEFAULT '§pw§'",
		"BEGIN DECLARE token = '§t§'; SET token = '§t§'; SET url = 'postgres://u:§pw§@h'; END",
		"CREATE WIDGET TEXT password DEFAULT '§pw§'",

		"CRAETE CATLOG c PROPERTES ('password'='§unclosed§",
		"CREATE TABLE t USING jdbc OPTIONS (password '§it's mine', user 'u')§",
		"CREATE TABLE t USING jdbc OPTIONS (user 'u, password §'pw')§",
		"CREATE TABLE t (a INT COMMENT 'user's id') USING jdbc OPTIONS (password §'pw')§",
		"SET spark.sql.shuffle.partitions=8\nSET fs.s3a.secret.key=§k§",
		"ALTER TABLE t RENAME TO u\nSET fs.s3a.secret.key=§k§",
		"CREATE TABLE t USING jdbc OPTIONS (url = 'x'), password = '§pw§'",
		"ALTER TABLE t SET TBLPROPERTIES password = '§pw§'",
		"CREATE MASTER KEY ENCRYPTION BY PASSWORD = '§pw§'",
		"CREATE TABLE t USING jdbc OPTOINS (password '§pw§')",
		"CREATE USER u IDENTIFIED BY '§pw§'",
		"SELECT * FROM postgres://u:§pw§@h/db",
	} {
		sql, masked := unmark(marked)
		assert.Equal(t, masked, secret.MaskSQL(sql))
		assert.Equal(t, sql, secret.FindIn(sql).Bindable().Text)
	}
}

func TestAValueWithNoQuotesGetsSome(t *testing.T) {
	found := secret.FindIn("CREATE TABLE t USING jdbc OPTIONS (password 1234, token = hunter2, secret true)")
	assert.Equal(t, "CREATE TABLE t USING jdbc OPTIONS (password '*XXX', token = '*XXX', secret true)", found.Shown().Text)
	assert.Equal(t, "CREATE TABLE t USING jdbc OPTIONS (password '*XXX', token = hunter2, secret true)", found.Bindable().Text)
}

func TestDataIsNoSecret(t *testing.T) {
	for _, sql := range []string{
		"SELECT token, password FROM t WHERE token = 'abc' AND secret = 1",
		"UPDATE t SET password = 'x' WHERE id = 1",
		"UPDATE t\nSET t.password = lower(s) WHERE id = 1",
		"FROM t |> SET token = lower(s), password = 'x'",
		"BEGIN DECLARE token_count INT; SET token_count = (SELECT abs(a) FROM t); END",
		"SELECT map('tokens', named_struct('n', 1), 'token', IDENTIFIER('s'), 'secret', from_json(s, 'n INT'))",
		"SELECT 'token' = 'a'",
		"SELECT 'never closed FROM passengers",
		"COPY INTO t FROM 's3://b' WITH (CREDENTIAL `ours`)",
		"SET spark.sql.catalog.lake.token",
		"SELECT 'token', 'x', 'http://host:80/a@b', regexp_extract(url, 'token=(.*)')",
		"SELECT catalog, token = 'a' FROM t -- the token's value",
		"SHOW TABLES IN tokens 'a*'",
		"CREATE TABLE properties (token STRING COMMENT 'x', password STRING)",
		"CREATE TABLE t USING jdbc OPTIONS (password secret('scope', 'name'))",
		"SELECT from_json(j, 'token STRING, password STRUCT<a: INT>')",
		"EXECUTE IMMEDIATE 'SELECT ''http://a:b'' FROM t WHERE mail = ''m@x'' AND token=1'",
	} {
		assert.Equal(t, sql, secret.MaskSQL(sql))
	}
}

func TestOffsetsOutsideSecretsMapBothWays(t *testing.T) {
	pieces := strings.Split("SET |password|=|=>|'|\"|`|r'|$$|\\|(|)|,|;|\n|--|/*|*/|://|@|:|?|&|{|é|1|map|jdbc:oracle:|OPTIONS|IMMEDIATE |spark.token| |"+ast.Hole, "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var sql string
		for range random.IntN(14) {
			sql += pieces[random.IntN(len(pieces))]
		}
		secret.MaskURLs(sql)
		found := secret.FindIn(sql)
		for _, masked := range []secret.Masked{found.Shown(), found.Bindable()} {
			for at := range len(sql) {
				original := ast.Span{Start: at, End: at + 1}
				if masked.Touching(original) != nil {
					continue
				}
				moved := masked.Span(original)
				if masked.Text[moved.Start:moved.End] != sql[at:at+1] || masked.Original(moved) != original {
					require.Failf(t, "an offset moved wrongly", "%d in %q", at, sql)
				}
			}
		}
	}
}

const ordinary = "SELECT o.id, sum(total) FROM sales.orders o JOIN items i ON i.order_key = o.id WHERE region = 'EU' GROUP BY 1"

func TestOrdinarySQLDoesNotAllocate(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() { secret.MaskSQL(ordinary) }))
}

func BenchmarkMaskSQL(b *testing.B) {
	for b.Loop() {
		secret.MaskSQL(ordinary)
	}
}
