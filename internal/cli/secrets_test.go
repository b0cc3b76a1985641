package cli_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/remote/icebergtest"
)

// planter puts a new secret in the place of each §, and can find any part of one again.
type planter struct {
	*rand.Rand
	// places holds, for each half of a secret, the text that it was planted in.
	places map[string]string
}

func newPlanter(seed uint64) planter {
	return planter{rand.New(rand.NewPCG(seed, 12)), map[string]string{}}
}

func (p planter) pick(choices ...string) string { return choices[p.IntN(len(choices))] }

// plant joins the halves of each secret by one of the signs, as people's passwords have them.
func (p planter) plant(text string, signs ...string) string {
	half := func() string {
		word := "zq" + strconv.FormatUint(p.Uint64()|1<<63, 36)[:6+p.IntN(6)]
		p.places[word] = text
		return word
	}
	planted := text
	for strings.Contains(planted, "§") {
		planted = strings.Replace(planted, "§", half()+p.pick(append(signs, "", "-")...)+half(), 1)
	}
	return planted
}

func (p planter) assertNotIn(t *testing.T, where, text string) {
	t.Helper()
	lower := strings.ToLower(text)
	for half, place := range p.places {
		if at := strings.Index(lower, half); at >= 0 {
			assert.Failf(t, "a secret escaped", "from %s\nto %s: %s", place, where, text[max(at-150, 0):at+len(half)])
		}
	}
	assert.NotRegexp(t, `\*\*\*\*|\*XXXX`, text, "%s tells a secret's length", where)
}

var (
	secretKeys = []string{
		"password", "fs.s3a.secret.key", "gcs.json-key", "azure_storage_sas_key", "fs.azure.account.key.a.dfs.core.windows.net",
		"header.X-Tenant", "oauth2.credential", "kafka.sasl.jaas.config", "es.net.http.auth.pass", "sfPassword", "apiKey",
	}
	secretURLs = []string{
		"jdbc:mysql://ann:§@db/shop", "postgres://ann:§@db:5432/shop?sslmode=require", "https://h/v1?x_token=§&page=1",
		"jdbc:sqlserver://db;user=ann;password=§;encrypt=true", "https://a.blob.core.windows.net/c?sv=1&sig=§",
	}
	// decoys are what a search for quotes and comments by hand gets wrong.
	decoys = []string{"", `r'C:\'`, "/* a /* b */ it's */ 'x'", `"it's"`, `'\''`, "-- it's\n'x'"}

	statementsWithSecrets = []string{
		"SET spark.sql.catalog.other.KEY=§",
		"SET spark.x.url=URL",
		"CREATE TABLE NAME (id INT) USING jdbc OPTIONS (a DECOY 'b', 'KEY' '§', url 'URL'); SHOW TBLPROPERTIES NAME; SHOW CREATE TABLE NAME",
		"CREATE TABLE NAME (id INT) LOCATION 'URL' TBLPROPERTIES ('KEY' = '§'); DESCRIBE EXTENDED NAME; SELECT missing FROM NAME",
		"CREATE SCHEMA NAME WITH DBPROPERTIES ('KEY' = '§'); DESCRIBE SCHEMA EXTENDED NAME",
		"ALTER TABLE missing SET TBLPROPERTIES ('a' = DECOY 'b', 'KEY' = \"§\")",
		"CREATE TEMP VIEW NAME USING jdbc OPTIONS (`KEY` = '§', url = 'URL', url = 'URL')",
		"CREATE VIEW NAME AS SELECT 'URL' AS a, tax(1) FROM orders /* URL */; SHOW CREATE TABLE NAME; TABLE NAME",
		"CREATE FUNCTION NAME(u STRING DEFAULT 'URL') RETURN concat(u, 'URL'); DESCRIBE FUNCTION EXTENDED NAME; SELECT NAME()",
		"SELECT DECOY 'a', 'URL', upper('URL'), tax(2), map('KEY', '§') FROM orders",
		"SELECT missing FROM (SELECT 'URL')",
		"SELECT * FROM parquet.`URL`",
		"SELECT * FROM read_kafka(topic => DECOY 'a', `KEY` => '§')",
		"SELECT mask(`KEY` => '§'), unknown(`KEY` => '§')",
		"SELECT * FROM orders WITH ('KEY' = '§') WHERE missing",
		"INSERT OVERWRITE DIRECTORY 'URL' USING csv OPTIONS ('KEY' '§') SELECT tax(3)",
		"EXECUTE IMMEDIATE \"SELECT missing FROM orders WITH ('KEY' = '§')\"",
		"DECLARE NAME_password = '§'; DECLARE NAME = 'URL'; SELECT NAME_password AS a, NAME; SELECT * FROM IDENTIFIER('csv.`' || NAME || '`')",
		"BEGIN DECLARE u STRING DEFAULT 'URL'; SELECT u, missing; END",
		"CREATE TABLE NAME USING jdbc OPTIONS ('KEY' '§' 'KEY' '§') oops",
		"CREATE TABLE NAME USING jdbc OPTIONS ('KEY' '${plain}', url '${url}') AS SELECT ${password}, missing",
		"CREATE CATALOG NAME PROPERTIES ('type' = 'iceberg', 'uri' = 'http://127.0.0.1:1', 'KEY' = '§'); SHOW CREATE CATALOG NAME",
	}
)

func (p planter) statements() []string {
	var statements []string
	for i, template := range statementsWithSecrets {
		sql := strings.NewReplacer(
			"NAME", fmt.Sprint("n", i), "KEY", p.pick(secretKeys...), "URL", p.pick(secretURLs...), "DECOY", p.pick(decoys...),
		).Replace(template)
		statements = append(statements, p.plant(sql, " ", "/", ";", "@", "#"))
	}
	return statements
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

// inEveryContainer returns files that each hold all the statements.
func inEveryContainer(statements []string) map[string]string {
	var python, log, cells []string
	for _, sql := range statements {
		python = append(python, "spark.sql("+quoted(sql)+")")
		log = append(log, `{"sql":`+quoted(sql)+`}`)
		cells = append(cells, `{"cell_type":"code","metadata":{},"source":[`+quoted("%%sql\n"+sql)+`]}`)
	}
	return map[string]string{
		"repo/sql/all.sql":   strings.Join(statements, ";\n"),
		"repo/sql/all.py":    strings.Join(python, "\n"),
		"repo/sql/all.ipynb": `{"nbformat":4,"metadata":{},"cells":[` + strings.Join(cells, ",\n") + `]}`,
		"repo/log.jsonl":     strings.Join(log, "\n"),
	}
}

// runAll runs each command in each of its formats, and then looks in every file that they made.
func (p planter) runAll(t *testing.T, repo *clone, shared []string, commands ...string) (printed string) {
	given := filesUnder(t, repo.home)
	for _, command := range commands {
		formats := []string{"text", "json"}
		if strings.HasPrefix(command, "check") {
			formats = append(formats, "sarif", "github")
		}
		for _, format := range formats {
			output, _ := repo.run(slices.Concat(strings.Fields(command), shared, []string{"--format", format})...)
			require.NotRegexp(t, "unknown (flag|command)", output)
			p.assertNotIn(t, command+" --format "+format, output)
			printed += output
		}
	}
	for name, content := range filesUnder(t, repo.home) {
		if _, isGiven := given[name]; !isGiven {
			p.assertNotIn(t, name, content)
		}
	}
	return printed
}

func filesUnder(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(name)
		files[name] = string(content)
		return err
	}))
	return files
}

const taxes = `CREATE SCHEMA utils; CREATE TABLE orders (id INT);
CREATE FUNCTION tax(n INT) RETURN n; CREATE FUNCTION utils.tax(n INT) RETURN n;`

func TestNoSecretInSQLEscapes(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p := newPlanter(seed)
			files := inEveryContainer(p.statements())
			files["repo/taxes.sql"] = taxes
			files["repo/init.sql"] = p.plant(`CREATE TABLE jdbc (id INT) USING jdbc OPTIONS (url 'jdbc:mysql://u:§@h', password '§');
				CREATE VIEW v AS SELECT tax(1) AS t, 'https://h?api_key=§' FROM orders WITH ('token' = '§')`)
			variables := strings.Fields(p.plant("-d password=§ -d url=postgres://u:§@h -d plain=§"))

			printed := p.runAll(t, newClone(t, files, strings.NewReplacer()), append(variables, "-i", "taxes.sql", "-i", "init.sql", "--database", "default"),
				"run -a sql/all.sql", "run --explain sql/all.py", "run sql/all.ipynb log.jsonl", "run --dialect databricks sql/all.sql", "run -i sql/all.sql",
				"check --strict sql log.jsonl", "check --write-baseline baseline.json sql", "check --baseline baseline.json sql/all.py",
				"diff --to-path spark_catalog.utils,DEFAULT_PATH sql log.jsonl", "diff --to-init sql/all.sql sql",
				"catalog snapshot --out snapshot.json", "qualify -w sql")
			assert.Contains(t, printed, "*XXX")
		})
	}
}

// blabbing repeats, in its refusal, all that it was sent.
func blabbing(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm()
	basic, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(r.Header.Get("Authorization"), "Basic "))
	sent := fmt.Sprintf("refused %s %v %v %s", r.URL, r.Header, r.Form, strings.ToValidUTF8(string(basic), ""))
	icebergtest.Reply(http.StatusForbidden, `{"message":`+quoted(sent)+`,"error":{"message":`+quoted(sent)+`}}`)(w, r)
}

// catalogsWithSecrets gives each catalog's type, and then its properties.
var catalogsWithSecrets = [][]string{
	{"iceberg", "uri=http://SERVER", "token=§", "header.X-Tenant=§", "gcs.json-key=§", "adls.sas-token.a=§"},
	{"iceberg", "uri=http://SERVER", "credential=id:§"},
	{"iceberg", "uri=http://ann:§@SERVER/?x_token=§"},
	{"iceberg", "uri=http://SERVER/${env:FIRST}", "warehouse=${env:SECOND}"},
	{"iceberg", "uri=${env:FIRST}"},
	{"iceberg", "type=${env:FIRST}", "timeout=${env:SECOND}"},
	{"lance", "uri=http://SERVER", "api_key=§", "headers.x-key=§"},
	{"unity", "uri=http://SERVER", "token=§"},
	{"service", "uri=http://SERVER", "token=${env:FIRST}"},
	{"opensearch", "hosts=http://SERVER", "user=ann", "password=§"},
	{"trino", "url=jdbc:trino://SERVER/c?accessToken=§"},
	{"jdbc", "url=jdbc:postgresql://127.0.0.1:1/db?password=§", "user=${env:FIRST}"},
	{"jdbc", "url=jdbc:mysql://ann:§@127.0.0.1:1/db"},
	{"jdbc", "url=jdbc:oracle:thin:ann/§@db"},
	{"hive", "uri=thrift://ann:§@127.0.0.1:1"},
}

func TestNoSecretInSettingsEscapes(t *testing.T) {
	for seed, fault := range []http.Handler{nil, http.HandlerFunc(blabbing)} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p, server := newPlanter(uint64(seed)), icebergtest.New(t)
			server.Break(fault)
			p.places[strings.ToLower(icebergtest.Planted)] = "the server's reply"
			conf, sql := map[string]string{}, "SET; SET -v; SHOW CATALOGS;"
			for i, c := range catalogsWithSecrets {
				key := fmt.Sprint("spark.sql.catalog.c", i)
				conf[key] = c[0]
				for _, property := range c[1:] {
					name, value, _ := strings.Cut(p.plant(property, "/", ";", " ", "'"), "=")
					conf[key+"."+name] = value
				}
				sql += strings.ReplaceAll("\nTABLE @.db.orders; SHOW TBLPROPERTIES @.db.orders; SHOW CREATE CATALOG @; DESCRIBE CATALOG @;", "@", fmt.Sprint("c", i))
			}
			var properties, project string
			for _, key := range slices.Sorted(maps.Keys(conf)) {
				properties += key + " " + conf[key] + "\n"
				project += quoted(key) + " = " + quoted(conf[key]) + "\n"
			}
			repo := newClone(t, map[string]string{"own.conf": properties, "repo/p.toml": "[conf]\n" + project, "repo/q.sql": sql},
				strings.NewReplacer("SERVER", server.Listener.Addr().String()))
			repo.env = strings.Fields(p.plant("FIRST=§ SECOND=§"))

			printed := p.runAll(t, repo, []string{"--properties-file", "../own.conf"},
				"run q.sql", "check q.sql", "diff --to-path c0.db,DEFAULT_PATH q.sql", "qualify -w q.sql", "catalog list", "catalog list --connect",
				"catalog snapshot --out all.json", "catalog snapshot --out one.json c0")
			printed += p.runAll(t, repo, nil, "check --project p.toml q.sql", "check --project p.toml --trust-project q.sql")
			assert.Contains(t, printed, "*XXX")
		})
	}
}

func TestNoSecretInARegistryEscapes(t *testing.T) {
	p, server := newPlanter(0), icebergtest.New(t)
	server.Break(http.HandlerFunc(blabbing))
	address := server.Listener.Addr().String()
	repo := newClone(t, map[string]string{
		"repo/r/lake.properties": p.plant("connector.name=iceberg\niceberg.catalog.type=rest\niceberg.rest-catalog.uri=http://SERVER/?x_token=§\n" +
			"iceberg.rest-catalog.oauth2.token=§\ngcs.json-key=§\n"),
		"repo/r/shop.properties": p.plant("connector.name=postgresql\nconnection-url=${ENV:URL}\nconnection-password=@baleia-secret[file:shop]\n"),
		"repo/r/torn.properties": p.plant("connection-password §\\uZZ\n"),
		"secrets/shop":           p.plant("§"),
		"repo/q.sql":             "TABLE lake.db.t; TABLE shop.s.t; SHOW CREATE CATALOG lake; SHOW CREATE CATALOG shop; DESCRIBE CATALOG EXTENDED lake",
	}, strings.NewReplacer("SERVER", address))
	repo.env = strings.Fields(p.plant("URL=jdbc:postgresql://127.0.0.1:1/§?user=§ TRINO_PASSWORD=§"))

	printed := p.runAll(t, repo, []string{"--registry", "r", "--secrets-dir", "../secrets"},
		"run q.sql", "check q.sql", "catalog list --connect", "catalog status", "catalog apply --dry-run --trino http://"+address,
		"catalog apply --trino http://"+address, p.plant("catalog add new --connector mysql connection-url=jdbc:mysql://u:§@h --dry-run"),
		p.plant("catalog update lake s3.aws-secret-key=§ --dry-run"), "catalog rename lake pond --dry-run", "catalog drop shop --dry-run")
	printed += p.runAll(t, repo, nil, p.plant("catalog list --registry postgres://ann:§@127.0.0.1:1/db?sslpassword=§", "/", ";"))
	assert.Contains(t, printed, "*XXX")
}

func TestNoSecretInAStoredViewEscapes(t *testing.T) {
	p := newPlanter(0)
	repo := newClone(t, map[string]string{
		"repo/init.sql": "CREATE VIEW v (a, b) AS SELECT 1 AS c, 2 AS d; CREATE TABLE t (e INT)",
		"repo/q.sql":    "TABLE v; DESCRIBE EXTENDED v; SHOW CREATE TABLE v; TABLE t",
	}, strings.NewReplacer())
	repo.run("catalog", "snapshot", "-i", "init.sql", "--out", "s.json")
	// As a server has them: Spark names a column after its expression.
	password, url := p.plant("§"), p.plant("postgres://u:§@h")
	stored := strings.NewReplacer(
		"1 AS c, 2 AS d", "map('password', '"+password+"'), '"+url+"'", `"a"`, `"map(password, `+password+`)"`,
		`"c"`, `"map(password, `+password+`)"`, `"d"`, quoted(url), `"e"`, quoted(url),
	).Replace(filesUnder(t, repo.home)[repo.file("repo/s.json")])
	require.Equal(t, 3, strings.Count(stored, password))
	require.NoError(t, os.WriteFile(repo.file("repo/s.json"), []byte(stored), 0o644))

	printed := p.runAll(t, repo, []string{"--snapshot", "s.json"}, "run -a --explain q.sql", "check q.sql", "diff --to-path DEFAULT_PATH q.sql")
	assert.Contains(t, printed, "map(password, *XXX)")
	assert.NotContains(t, printed, "error:")
}

func TestNoSecretIsServed(t *testing.T) {
	p, l := newPlanter(0), newLakehouse(t)
	p.places["planted"] = "the settings or the server's reply"
	l.write("init.sql", p.plant(`CREATE TABLE t (id INT) USING jdbc OPTIONS (password '§') TBLPROPERTIES ('source' = 'jdbc:mysql://u:§@h');
		CREATE VIEW v AS SELECT 'https://h?api_key=§' AS url`))
	_, url := l.serve("-i", "init.sql")
	for _, query := range []string{
		"catalog=spark_catalog&name=default&name=t", "catalog=spark_catalog&name=default&name=v", "catalog=lake&name=db&name=orders",
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/v1/object?class=relations&"+query, nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer PLANTED-serve")
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		body, err := io.ReadAll(reply.Body)
		require.NoError(t, errors.Join(err, reply.Body.Close()))
		assert.Equal(t, http.StatusOK, reply.StatusCode, "%s", body)
		p.assertNotIn(t, query, string(body))
	}
}

func TestNoSecretInAMistakeEscapes(t *testing.T) {
	p := newPlanter(0)
	repo := newClone(t, map[string]string{
		"repo/bare.toml": p.plant("[conf]\n'a.password' = §"),
		"repo/hole.py":   p.plant(`spark.sql(f"TABLE {load(password='§')}")`),
		"repo/set.sql":   p.plant("SET spark.sql.shuffle.partitions=8\nSET fs.s3a.secret.key=§;\nSET a=b\nSET a.token=§; SET; SELECT '${a}'"),
		"repo/own.conf":  p.plant("spark.master local\nspark.hadoop.fs.s3a.secret.key §"),
	}, strings.NewReplacer())
	printed := p.runAll(t, repo, nil, "check --project bare.toml", "run -i own.conf q.sql", "run own.conf", "run set.sql",
		"check --strict --write-baseline baseline.json hole.py set.sql",
		p.plant("check postgres://ann:§@db"), p.plant("check --snapshot https://h/s.json?sig=§ q.sql"),
		p.plant("run --conf spark.sql.ansi.enabled=jdbc:mysql://ann:§@db q.sql"), p.plant("run --conf a.password:§ q.sql"))
	assert.Contains(t, printed, `bare.toml: line 2: not valid TOML, at or after the key "conf.a.password"`)
}
