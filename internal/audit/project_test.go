package audit_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/audit/diff"
	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

const warehouse = `
CREATE SCHEMA sales;
CREATE SCHEMA utils;
CREATE TABLE sales.orders (id BIGINT, cid BIGINT, total INT) USING delta;
CREATE TABLE sales.cust (cid BIGINT, name STRING) USING delta;
CREATE TABLE utils.cust (cid BIGINT, name STRING) USING delta;
CREATE TABLE utils.spare (id INT) USING delta;
CREATE FUNCTION sales.tax(a INT) RETURNS INT RETURN a * 2;
CREATE FUNCTION utils.tax(a INT) RETURNS INT RETURN a * 3;`

const utilsFirst = "spark_catalog.utils, DEFAULT_PATH"

// project is one file or log that starts in the schema sales, and perhaps a change.
type project struct {
	// ddl is by default the warehouse.
	ddl        string
	file, text string
	// beside holds more files by name. With them, the project is given as a folder.
	beside  map[string]string
	defines []string
	oldPath string
	// The change is a new default path, a migration or both.
	path, migration string
}

func (p project) open(t *testing.T) *workspace.Workspace {
	folder := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(folder, "jobs"), 0o700))
	write := func(name, text string) []string {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		return []string{filepath.Join(folder, name)}
	}
	if p.ddl == "" {
		p.ddl = warehouse
	}
	options := workspace.Options{
		Paths: write("jobs/"+p.file, p.text), NoProject: true,
		Settings: workspace.Settings{InitFiles: write("init.sql", p.ddl), Schema: "sales", Defines: p.defines},
	}
	for name, text := range p.beside {
		write("jobs/"+name, text)
		options.Paths = []string{filepath.Join(folder, "jobs")}
	}
	if p.oldPath != "" {
		options.Settings.Conf = []string{dialect.PathEnabledKey + "=true", dialect.DefaultPathKey + "=" + p.oldPath}
	}
	if p.path != "" {
		options.Change.Path = &p.path
	}
	if p.migration != "" {
		options.Change.InitFiles = write("migration.sql", p.migration)
	}
	w, err := workspace.Open(&workspace.Starter{Init: report.NewPrinter(io.Discard, false).InitOutput()}, options)
	require.NoError(t, err)
	return w
}

func (p project) diff(t *testing.T) *diff.Summary {
	summary, err := diff.Run(t.Context(), p.open(t), diff.Options{}, audit.InOrder(func(diff.Item) error { return nil }))
	require.NoError(t, err)
	return summary
}

// verdictOf returns the verdict, and for an uncertain one its causes.
func verdictOf(s *diff.Summary) string {
	words := []string{string(s.Verdict)}
	for i := 0; s.Verdict == diff.InDoubt && i < len(s.Doubts); i++ {
		words = append(words, s.Doubts[i].Code)
	}
	return strings.Join(words, " ")
}

func lines(each ...string) string { return strings.Join(each, "\n") + "\n" }
