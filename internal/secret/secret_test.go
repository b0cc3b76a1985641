package secret_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/secret"
)

func TestIsKey(t *testing.T) {
	for key := range strings.FieldsSeq(`password jdbc.PASSWORD token credential header.X-Tenant headers.x-api-key api_key
		spark.sql.catalog.lake.s3.secret-access-key spark.sql.catalog.lake.header.X-Type spark.hadoop.fs.s3a.access.key
		spark.hadoop.fs.azure.account.key.acct.dfs.core.windows.net auth.oauth.clientSecret kerberos_keytab_content
		spark.sql.gravitino.lanceREST.catalogProperties.headers.X-Key spark.hadoop.javax.jdo.option.ConnectionPassword`) {
		assert.True(t, secret.IsKey(key), key)
	}
	for key := range strings.FieldsSeq(`uri header user spark.sql.catalog.tokens spark.sql.catalog.secrets.warehouse
		token-refresh-enabled oauth2-server-uri fs.s3a.aws.credentials.provider spark.sql.mapKeyDedupPolicy primary-key`) {
		assert.False(t, secret.IsKey(key), key)
	}
}

// In each case "§" marks the bounds of what must be masked.
func TestMaskSQL(t *testing.T) {
	for _, marked := range []string{
		"SET spark.sql.catalog.lake.token=§abc§",
		"set /* why */ `my.password` = §a b 'c;d' e§ ;\nSELECT 1",
		"SET spark.x.password §no-equals§",
		"SET spark.x.password=§--dashes§",
		"SETT spark.x.password = §misspelled§",
		"SET hivevar:db_password=§it's§",
		"BEGIN SET a.token=§x§; SELECT 1; END",
		"CREATE CATALOG c PROPERTIES ('type'='jdbc', 'password' = '§a\\'b§', 'user'='u')",
		"CREATE CATALOG c PROPERTIES ('password'='§a§''§b§')",
		`CREATE CATALOG c USING postgresql WITH ("connection-password" = '§pw§')`,
		`ALTER CATALOG c SET PROPERTIES ("token"="§t§")`,
		"CRAETE CATLOG c PROPERTES ('password'='§unclosed§",
		"CREATE TABLE t USING jdbc OPTIONS (user 'u', password '§pw§', dbtable 't')",
		"CREATE TABLE t USING jdbc OPTIONS (password = §1234§)",
		"CREATE TABLE t USING jdbc OPTIONS (password r'§raw§')",
		"ALTER TABLE t SET TBLPROPERTIES ('s3.secret-access-key' '§k§')",
		"CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:postgresql://h:1/db?user=a@b&password=§p@w§&ssl=true')",
		"SET a.url=jdbc:oracle:thin:me/§pw§@//h:1521/db",
		"SET a.url=jdbc:sqlserver://h;user=u;password=§pw§",
		"SET a.hosts=https://u:§p/w@§@a:1,https://u:§pw§@b:2",
		"SELECT * FROM parquet.`s3a://id:§key§@bucket/x`",
		"EXECUTE IMMEDIATE 'SET a.password§=x§'",
		"SELECT token, password FROM t WHERE token = 'abc' AND secret = 1",
		"UPDATE t SET password = 'x' WHERE id = 1",
		"SET VAR token = 'x'",
		"SET spark.sql.catalog.lake.token",
		"SELECT 'token', 'x', map('password', 'y'), 'http://host:80/a@b'",
		"SELECT catalog, token = 'a' FROM t",
	} {
		var sql, want string
		for i, piece := range strings.Split(marked, "§") {
			if sql += piece; i%2 == 1 {
				piece = strings.Repeat("*", len(piece))
			}
			want += piece
		}
		assert.Equal(t, want, secret.MaskSQL(sql))
	}
}

func TestMaskSQLKeepsPositions(t *testing.T) {
	pieces := strings.Split("SET |password|=|'|\"|`|\\|(|)|;|\n|--|/*|*/|://|@|:|?|&|é|OPTIONS|IMMEDIATE |spark.token| ", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var sql string
		for range random.IntN(12) {
			sql += pieces[random.IntN(len(pieces))]
		}
		masked := secret.MaskSQL(sql)
		require.Len(t, masked, len(sql), sql)
		require.Equal(t, strings.Count(sql, "\n"), strings.Count(masked, "\n"), sql)
		secret.MaskURLs(sql)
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

func TestScrubber(t *testing.T) {
	scrubber := secret.Scrubber(map[string]string{
		"credential": "client:s3 cret", "user": "ann", "password": "hunter2", "url": "jdbc:mysql://ann:in%2Furl@host/db",
	})
	assert.Equal(t, "ann *XXX *XXX *XXX Basic *XXX *XXX host",
		scrubber.Replace("ann s3 cret s3+cret hunter2 Basic YW5uOmh1bnRlcjI= in/url host"))
}

func TestWithout(t *testing.T) {
	assert.Equal(t, map[string]string{"url": "http://u:*XXX@h/?token=*XXX&a=b"},
		secret.Without(map[string]string{"token": "t", "url": "http://u:p@h/?token=t&a=b"}))
}
