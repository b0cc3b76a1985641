// Package outside finds the test data that other projects own, which is read in place and never committed.
package outside

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns where a file or folder of that data is, or skips the test. It looks in the folder that
// SQLPATH_TEST_DATA names, or else in testdata/outside, which git ignores.
func Path(t testing.TB, name string) string {
	t.Helper()
	folder := os.Getenv("SQLPATH_TEST_DATA")
	if folder == "" {
		folder = filepath.Join(moduleRoot(), "testdata", "outside")
	}
	file := filepath.Join(folder, name)
	if _, err := os.Stat(file); err != nil {
		t.Skipf("needs the outside data %s (see testdata/README.md)", name)
	}
	return file
}

func moduleRoot() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}
