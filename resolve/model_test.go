package resolve_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

// model is the PATH as plainly as it can be written: lists of strings, and no cache.
type model struct {
	enabled        bool
	order, current string
	configured     []string
	stored         []string
	objects        map[string]bool // "function system.builtin.abs"
}

func (m *model) factory() []string {
	return map[string][]string{
		"first":  {"system.session", "system.builtin", "CURRENT_SCHEMA"},
		"second": {"system.builtin", "system.session", "CURRENT_SCHEMA"},
		"last":   {"system.builtin", "CURRENT_SCHEMA", "system.session"},
	}[m.order]
}

func (m *model) defaultPath() []string {
	if len(m.configured) == 0 {
		return m.factory()
	}
	return m.expand(m.configured, m.factory())
}

func (m *model) expand(elements, defaultPath []string) (entries []string) {
	for _, element := range elements {
		switch {
		case element == "DEFAULT_PATH", element == "PATH" && m.stored == nil:
			entries = append(entries, defaultPath...)
		case element == "PATH":
			entries = append(entries, m.stored...)
		case element == "SYSTEM_PATH":
			entries = append(entries, "system.builtin")
		default:
			entries = append(entries, element)
		}
	}
	return entries
}

func (m *model) live() []string {
	entries := m.defaultPath()
	if !m.enabled {
		entries = m.factory()
	} else if m.stored != nil {
		entries = m.stored
	}
	return strings.Split(strings.ReplaceAll(strings.Join(entries, ","), "CURRENT_SCHEMA", m.current), ",")
}

// holders returns the full names that a bare name could mean, best first.
func (m *model) holders(kind, name string) (names []string) {
	for _, entry := range m.live() {
		if m.objects[kind+" "+entry+"."+name] && !slices.Contains(names, entry+"."+name) {
			names = append(names, entry+"."+name)
		}
	}
	return names
}

var (
	modelSchemas = []string{"spark_catalog.a", "spark_catalog.b", "spark_catalog.default"}
	modelEntries = append([]string{"system.builtin", "system.session", "spark_catalog.gone", "CURRENT_SCHEMA", "SYSTEM_PATH", "DEFAULT_PATH"}, modelSchemas...)
)

// step changes the model at random, and returns the statement that does the same and whether it should succeed.
func (m *model) step(r *rand.Rand) (sql string, succeeds bool) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	list := func(least int, choices ...string) (elements []string) {
		for range least + r.IntN(4) {
			elements = append(elements, pick(choices...))
		}
		return elements
	}
	switch r.IntN(8) {
	case 0:
		m.enabled = r.IntN(5) > 0
		return "SET spark.sql.path.enabled=" + map[bool]string{true: "true", false: "false"}[m.enabled], true
	case 1:
		m.order = pick("first", "second", "last")
		return "SET spark.sql.functionResolution.sessionOrder=" + m.order, true
	case 2:
		m.configured = list(0, modelEntries...)
		return "SET spark.sql.defaultPath=" + strings.Join(m.configured, " , "), true
	case 3:
		m.current = pick(modelSchemas...)
		return "USE " + m.current, true
	case 4:
		name := pick(modelSchemas...) + "." + pick("abs", "tax")
		m.objects["function "+name] = true
		return "CREATE OR REPLACE FUNCTION " + name + "(x INT) RETURN x", true
	case 5:
		name := pick(append(modelSchemas, "system.session")...) + "." + pick("abs", "tax")
		m.objects["view "+name] = true
		return "CREATE OR REPLACE " + map[bool]string{true: "TEMP "}[name[:3] == "sys"] + "VIEW " + name + " AS SELECT 1 AS x", true
	}
	elements := list(1, append(modelEntries, "PATH")...)
	entries := m.expand(elements, m.defaultPath())
	succeeds = m.enabled && len(slices.Compact(slices.Sorted(slices.Values(entries)))) == len(entries)
	if succeeds {
		m.stored = entries
	}
	return "SET PATH = " + strings.Join(elements, ", "), succeeds
}

func TestPathAndLookupAgreeWithANaiveModel(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		m := &model{enabled: true, order: "second", current: "spark_catalog.default",
			objects: map[string]bool{"function system.builtin.abs": true, "function system.session.tax": true}}
		s := newSession(t)
		mustExec(t, s, "CREATE SCHEMA a", "CREATE SCHEMA b", "CREATE TEMP FUNCTION tax(x INT) RETURN x")
		for range 40 {
			sql, succeeds := m.step(r)
			_, err := s.Exec(t.Context(), sql)
			require.Equal(t, succeeds, err == nil, "seed %d: %s: %v", seed, sql, err)
			require.Equal(t, strings.Join(m.live(), ","), *mustExec(t, s, "SELECT CURRENT_PATH").Rows[0][0], "seed %d: %s", seed, sql)
			for _, name := range []string{"abs", "tax"} {
				function, _ := s.Function(t.Context(), name, resolve.Trace())
				view, _ := s.Relation(t.Context(), name, resolve.Trace())
				require.Equal(t, m.holders("function", name), holders(function), "seed %d: %s", seed, sql)
				require.Equal(t, m.holders("view", name), holders(view), "seed %d: %s", seed, sql)

				untraced, _ := s.Function(t.Context(), name)
				function.Search = nil
				require.Equal(t, function, untraced, "seed %d: %s", seed, sql)
			}
		}
	}
}

// holders returns a binding's target, then what that shadows.
func holders(b resolve.Binding) (names []string) {
	for _, c := range b.Search.Candidates {
		if c.Outcome == resolve.Won && slices.Equal(c.Name, b.Target) || c.Outcome == resolve.Shadowed {
			names = append(names, c.Name.String())
		}
	}
	return names
}
