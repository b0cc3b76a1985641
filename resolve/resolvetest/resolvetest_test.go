package resolvetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// spy keeps the failures of a test to itself.
type spy struct {
	testing.TB
	failures []string
}

func (s *spy) Errorf(format string, args ...any) {
	s.failures = append(s.failures, fmt.Sprintf(format, args...))
}

func overOwnCatalog(t *testing.T) *resolve.Session {
	lake := catalog.NewMemory(catalog.Traits{}, &catalog.Object{Kind: catalog.Table, Name: path.Name{"raw", "events"}})
	session, err := resolve.NewSession(resolve.WithCatalog("lake", lake))
	require.NoError(t, err)
	return session
}

func saved(t *testing.T, script string) string {
	name := filepath.Join(t.TempDir(), "script.sql")
	require.NoError(t, os.WriteFile(name, []byte(script), 0o600))
	return name
}

func TestAnotherAnswerFails(t *testing.T) {
	s := &spy{TB: t}
	name := saved(t, "SELECT 1;\nTABLE lake.raw.events;\n--> table lake.raw.events is lake.old.events\n")
	require.NoError(t, runScript(s, overOwnCatalog(t), name, Options{}))
	assert.Equal(t, []string{
		name + ":2: TABLE lake.raw.events\nwant:\n  table lake.raw.events is lake.old.events\ngot:\n  table lake.raw.events is lake.raw.events",
	}, s.failures)
}

func TestAnUpdateChangesOnlyAnswers(t *testing.T) {
	const table, answer = "TABLE lake.raw.events", "--> table lake.raw.events is lake.raw.events\n"
	for before, after := range map[string]string{
		table: table + "\n" + answer,
		"WITH ab AS (SELECT 1) TABLE IDENTIFIER('a' || 'b');\n": "WITH ab AS (SELECT 1) TABLE IDENTIFIER('a' || 'b');\n-->\n--> cte IDENTIFIER('a' || 'b')\n",
		table + ";\n-->\n":                              table + ";\n" + answer,
		table + "; --> table old is a.b\n":              table + ";\n" + answer,
		table + "; " + table + ";\n":                    table + ";\n" + answer + table + ";\n" + answer,
		table + "\n; /* a\nb */ -- c\n\n-- d\n":         table + "\n; /* a\nb */ -- c\n" + answer + "\n-- d\n",
		table + ";\n--> statement-breakpoint\n":         table + ";\n" + answer + "--> statement-breakpoint\n",
		"SET a = 'x\n--> row 1\n'\\;\n":                 "SET a = 'x\n--> row 1\n'\\;\n--> row a | 'x\\n--> row 1\\n'\\x5c\n",
		"-- sqlpath: mode review\nTABLE elsewhere.t;\n": "-- sqlpath: mode review\nTABLE elsewhere.t;\n--> table elsewhere.t is unchecked (unknown-schema)\n",
	} {
		name := saved(t, before)
		Run(t, overOwnCatalog(t), name, Options{Update: true})
		Run(t, overOwnCatalog(t), name, Options{})
		written, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, after, string(written))
	}
}

func TestAnUpdateKeepsAMarkAndLineEnds(t *testing.T) {
	name := saved(t, "\ufeffTABLE lake.raw.events;\r\n--> table old is a.b\r\n")
	Run(t, overOwnCatalog(t), name, Options{Update: true})
	written, err := os.ReadFile(name)
	require.NoError(t, err)
	assert.Equal(t, "\ufeffTABLE lake.raw.events;\r\n--> table lake.raw.events is lake.raw.events\r\n", string(written))
}

func TestAMistypedModeIsAnError(t *testing.T) {
	name := saved(t, "-- sqlpath: mode lenient\nSELECT 1")
	err := runScript(t, overOwnCatalog(t), name, Options{})
	assert.Equal(t, `:1:18: unknown mode "lenient": the modes are replay, setup and review`, strings.TrimPrefix(err.Error(), name))
}
