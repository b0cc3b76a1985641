package selftest_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"sqlpath.example/sqlpath.git/internal/cli"
)

const (
	module = "sqlpath.example/sqlpath.git"
	root   = "../.."
)

var update = flag.Bool("update", false, "rewrite api.txt and the output of the manual's examples")

// TestMain puts sqlpath on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sqlpath": func() { os.Exit(cli.Main()) }})
}

func load(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: root, Mode: mode | packages.NeedName | packages.NeedFiles}, patterns...)
	require.NoError(t, err)
	for _, p := range loaded {
		require.Empty(t, p.Errors)
		for _, file := range p.GoFiles {
			// The go command reuses a test's result until a file that the test itself touched changes.
			_, err := os.Stat(file)
			require.NoError(t, err)
		}
	}
	return loaded
}

// short returns an import path without the module's name.
func short(importPath string) string { return strings.TrimPrefix(importPath, module+"/") }
