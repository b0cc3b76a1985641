//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const defaultPrompt = "sqlpath (default)> "

func folderWith(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o700))
	}
	return folder
}

func TestShellRunsEachCommand(t *testing.T) {
	shell := startShell(t, folderWith(t, map[string]string{"view.sql": "CREATE VIEW recent AS TABLE orders"}), nil)
	shell.await("No catalog is loaded", `\demo`, defaultPrompt)
	for _, step := range [][]string{
		{`\demo`, "Loaded the schemas"},
		{`\i view.sql`, "spark_catalog.sales.recent"},
		{`\d`, "customers", "orders", "recent"},
		{`\d orders`, "table spark_catalog.sales.orders", "decimal(10,2)"},
		{`\dt ord*`, "orders", "table"},
		{`\dv`, "recent", "view"},
		{`\df *.tax`, "spark_catalog.sales", "spark_catalog.utils", "not on the path"},
		{`\dn`, "sales", "current schema"},
		{"SELECT tax(total) FROM orders;", "spark_catalog.sales.tax"},
		{`\why total`, "spark_catalog.sales.orders.total"},
		{`\try SET PATH = spark_catalog.utils, DEFAULT_PATH`, "rebound: function spark_catalog.sales.tax -> spark_catalog.utils.tax"},
		{`\path`, "from the factory"},
		{"SET PATH = spark_catalog.utils, DEFAULT_PATH;", "OK"},
		{`\why tax`, "won", "shadowed", "from SET PATH"},
		{`\shadows`, "system.builtin.mask"},
		{`\undo`, "took back SET PATH"},
		{`\explain`, "explain is on"},
		{`\all`, "all is on"},
		{`\help`, "Ctrl-D quits"},
	} {
		shell.press(step[0]+"\r", append(step[1:], salesPrompt)...)
	}
	shell.quit("\\q\r")
}

func TestShellEditsTheLastStatement(t *testing.T) {
	home := folderWith(t, map[string]string{"editor": "#!/bin/sh\nedited=$(sed s/orders/refunds/ \"$1\") && echo \"$edited\" > \"$1\"\n"})
	shell := openShell(t, home, "EDITOR="+filepath.Join(home, "editor"))
	shell.press("TABLE orders;\r", "spark_catalog.sales.orders", salesPrompt)
	shell.press("\\e\r", "TABLE refunds;", "spark_catalog.sales.refunds", salesPrompt)
	shell.quit(ctrlD)

	shell = openShell(t, home, "EDITOR=false")
	shell.press("\\e\r", "the editor failed, so nothing was run", salesPrompt)
	shell.quit(ctrlD)
}

func TestShellPagesOnlyLongOutput(t *testing.T) {
	shell := openShell(t, t.TempDir(), "PAGER=sed s/^/paged:/")
	assert.NotContains(t, shell.press("\\dt\r", "refunds", salesPrompt), "paged:")
	assert.Greater(t, strings.Count(shell.press("\\df *\r", "zip_with", salesPrompt), "paged:"), 400)
	shell.quit(ctrlD)
}

func TestShellStartsFromTheProjectWithoutWhatNeedsTrust(t *testing.T) {
	home := folderWith(t, map[string]string{
		"init.sql":   "CREATE SCHEMA sales; CREATE TABLE sales.orders (total INT) USING parquet",
		"report.sql": "SELECT total FROM orders",
		"sqlpath.toml": `init = ["init.sql"]
			schema = "sales"
			conf."spark.sql.catalog.lake" = "org.apache.iceberg.spark.SparkCatalog"
			conf."spark.sql.catalog.lake.type" = "rest"
			conf."spark.sql.catalog.lake.uri" = "http://127.0.0.1:1"`,
	})
	shell := startShell(t, home, nil)
	shell.await("Started from sqlpath.toml", "Left out: ", "needs your trust", "lake", salesPrompt)
	shell.press("TABLE lake.raw.events;\r", "its catalog is not connected", salesPrompt)
	shell.press("\\try DROP TABLE orders\r", "broken: table spark_catalog.sales.orders", "report.sql:1:19", salesPrompt)
	shell.quit(ctrlD)

	shell = startShell(t, home, []string{"--no-project"})
	assert.NotContains(t, shell.await(defaultPrompt), "sqlpath.toml")
	shell.quit(ctrlD)
}

func TestTheTranscriptOfTheREADME(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	_, transcript, found := strings.Cut(string(readme), "```text\n")
	require.True(t, found)
	transcript, _, _ = strings.Cut(transcript, "```")

	shell := startShell(t, t.TempDir(), nil)
	for line := range strings.Lines(transcript) {
		line = strings.TrimSuffix(line, "\n")
		if prompt, typed, isTyped := strings.Cut(line, ")> "); isTyped {
			shell.await(prompt + ")> ")
			shell.press(typed + "\r")
		} else if strings.TrimSpace(line) != "..." {
			shell.await(line + "\r\n")
		}
	}
	shell.await(salesPrompt)
	shell.quit(ctrlD)
}
