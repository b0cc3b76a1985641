// Package resolvetest runs scripts of SQL that carry their own answers, from go test.
//
// Under each statement of a script stands what its names mean, on lines that start with -->:
//
//	SELECT tax(total) FROM orders;
//	--> function tax is spark_catalog.sales.tax
//	--> table orders is spark_catalog.sales.orders
//
// Comments above the first statement may choose the session's mode and dialect:
//
//	-- sqlpath: mode review
//	-- sqlpath: dialect databricks
package resolvetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlpath.example/sqlpath.git/internal/answers"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/resolve"
)

// Options adjust [Run].
type Options struct {
	_ struct{}
	// Update writes the answers that the statements get into the scripts, rather than comparing them.
	Update bool
}

// Run makes a subtest of each file that a pattern of [filepath.Glob] matches, and fails if there is none.
// Each script runs in its own clone of the session.
func Run(t *testing.T, session *resolve.Session, pattern string, options Options) {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatalf("%s: %v", pattern, err)
	}
	if len(files) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, name := range files {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Helper()
			if err := runScript(t, session, name, options); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func runScript(t testing.TB, session *resolve.Session, name string, options Options) error {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	file, err := source.Decode(name, data)
	if err != nil {
		return err
	}
	script, err := answers.Read(file)
	if err != nil {
		return err
	}
	if err := script.Run(t.Context(), session); err != nil {
		return err
	}
	if options.Update && script.Differs() {
		return script.Save()
	}
	for _, step := range script.Steps {
		if step.Differs() {
			t.Errorf("%s:%d: %s\nwant:%s\ngot:%s", name, step.Line, step.Result.SQL, indented(step.Want), indented(step.Got))
		}
	}
	return nil
}

func indented(lines []string) string {
	if len(lines) == 0 {
		return " nothing"
	}
	return "\n  " + strings.Join(lines, "\n  ")
}
