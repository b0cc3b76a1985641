package cli_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/audit/check"
)

// auditIn runs the command in a folder, and returns its standard output and exit status.
func auditIn(t *testing.T, folder string, args ...string) ([]byte, int) {
	cmd := exec.CommandContext(t.Context(), "sqlpath", args...)
	cmd.Dir = folder
	output, err := cmd.Output()
	require.NotNil(t, cmd.ProcessState, err)
	return output, cmd.ProcessState.ExitCode()
}

func folderOf(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	return folder
}

func summaryOf(t *testing.T, output []byte) check.Summary {
	lines := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
	var summary check.Summary
	require.NoError(t, json.Unmarshal(lines[len(lines)-1], &summary))
	require.Equal(t, "summary", summary.Type)
	return summary
}

func TestEachWarningHasAnExampleThatRaisesIt(t *testing.T) {
	page, err := os.ReadFile("../../docs/warnings.md")
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```(\\w+)\n(?:-- with ([^\n]*)\n)?(.*?)```")
	sections := strings.Split(string(page), "\n### ")
	initSQL := block.FindStringSubmatch(sections[0])[3]
	examples := map[string][]string{}
	for _, section := range sections[1:] {
		code, _, _ := strings.Cut(section, "\n")
		examples[code] = block.FindStringSubmatch(section)
	}
	assert.Len(t, examples, len(check.Codes))
	for _, code := range check.Codes {
		t.Run(code.Name, func(t *testing.T) {
			t.Parallel()
			example := examples[code.Name]
			require.NotNil(t, example, "docs/warnings.md has no example")
			name := "example." + example[1]
			folder := folderOf(t, map[string]string{"init.sql": initSQL, name: example[3]})
			output, status := auditIn(t, folder, slices.Concat([]string{"check", "-i", "init.sql", "--format", "json", name}, strings.Fields(example[2]))...)
			assert.Contains(t, summaryOf(t, output).Codes, code.Name, string(output))
			assert.Equal(t, code.Severity == "notice", status == 0, string(output))
		})
	}
}

// The schema is not ours to commit: SQLPATH_SARIF_SCHEMA names a copy of OASIS's sarif-schema-2.1.0.json.
func TestSARIFFitsItsSchema(t *testing.T) {
	name := os.Getenv("SQLPATH_SARIF_SCHEMA")
	if name == "" {
		t.Skip("set SQLPATH_SARIF_SCHEMA to the file sarif-schema-2.1.0.json")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(name)
	require.NoError(t, err)
	folder := folderOf(t, map[string]string{
		"clean.sql":  "SELECT 1",
		"a b#ü.sql":  "SELEC 1; CREATE SCHEMA s; SELECT * FROM s.t, ${x}",
		"book.ipynb": `{"cells": [{"cell_type": "code", "source": "%sql SELEC 1"}]}`,
		"log.jsonl":  `{"sql": "SELEC 1", "id": 7, "user": "etl"}` + "\n{\n",
	})
	for _, args := range [][]string{{"clean.sql"}, {".", "log.jsonl"}, {folder, "--conf", "spark.sql.defaultPath=spark_catalog.s, DEFAULT_PATH"}} {
		output, _ := auditIn(t, folder, append([]string{"check", "--format", "sarif"}, args...)...)
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(output))
		require.NoError(t, err, string(output))
		assert.NoError(t, schema.Validate(document))
	}
}
