package selftest_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

// layers run from the top down. A package may depend only on layers below its own.
var layers = [][]string{
	{"cmd/sqlpath"},
	{"internal/cli"},
	{"repl"},
	{"internal/report"},
	{"internal/audit/check", "internal/audit/qualify"},
	{"internal/audit/diff"},
	{"internal/audit", "internal/inventory"},
	{"internal/workspace", "internal/complete"},
	{"internal/diag", "internal/source"},
	{"internal/phrase"},
	{"resolve"},
	{"resolve/internal/exec"},
	{"resolve/internal/bind"},
	{"resolve/internal/lookup"},
	{"resolve/internal/state"},
	{"catalog"},
	{"path"},
}

func TestImports(t *testing.T) {
	linked := map[string][]string{}
	for _, p := range load(t, packages.NeedImports|packages.NeedDeps, "./...") {
		name := short(p.PkgPath)
		for dependency := range packages.Postorder([]*packages.Package{p}) {
			linked[name] = append(linked[name], short(dependency.PkgPath))
		}
	}

	t.Run("run one way", func(t *testing.T) {
		for depth, layer := range layers {
			for _, name := range layer {
				require.NotEmpty(t, linked[name], "there is no package %s", name)
				for _, other := range slices.Concat(layers[:depth+1]...) {
					assert.False(t, other != name && slices.Contains(linked[name], other), "%s depends on %s", name, other)
				}
			}
		}
	})

	t.Run("resolve links the parser's runtime and no driver", func(t *testing.T) {
		assert.True(t, slices.Contains(linked["resolve"], "github.com/antlr4-go/antlr/v4"))
		// No driver can do without net.
		for _, heavy := range []string{"net", "net/http", "database/sql/driver", "os/exec", "catalog/connect"} {
			assert.False(t, slices.Contains(linked["resolve"], heavy), "resolve depends on %s", heavy)
		}
	})
}
