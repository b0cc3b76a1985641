package audit_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// This file is an oracle for diff that shares no code with the engine:
// a toy warehouse, queries that work out their own meaning in it, and changes to it.

var (
	modelSchemas = []string{"sales", "utils"}
	modelTables  = []string{"t", "u", "v"}
	modelColumns = []string{"a", "b", "c", "d", "e"}
)

// model is the columns of each table by its two-part name, and the schemas that a bare name is sought in.
type model struct {
	tables map[string][]string
	path   []string
}

func (m model) clone() model { return model{maps.Clone(m.tables), m.path} }

// columnsOf returns the full names of the columns of a table as a query writes it, or nil.
func (m model) columnsOf(table string) (columns []string) {
	candidates := []string{table}
	for _, schema := range m.path {
		candidates = append(candidates, schema+"."+table)
	}
	for _, name := range candidates {
		for _, column := range m.tables[name] {
			columns = append(columns, name+"."+column)
		}
		if columns != nil {
			break
		}
	}
	return columns
}

func (m model) ddl() string {
	text := "CREATE SCHEMA IF NOT EXISTS sales;\nCREATE SCHEMA IF NOT EXISTS utils;\n"
	for _, name := range slices.Sorted(maps.Keys(m.tables)) {
		text += createTable(name, m.tables[name]) + ";\n"
	}
	return text
}

func createTable(name string, columns []string) string {
	return fmt.Sprintf("CREATE TABLE %s (%s INT) USING delta", name, strings.Join(columns, " INT, "))
}

func (m model) pathText() string {
	return "SYSTEM_PATH, spark_catalog." + strings.Join(m.path, ", spark_catalog.")
}

func lastPart(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// named returns those of the columns that a bare name fits.
func named(name string, columns ...[]string) []string {
	return slices.DeleteFunc(slices.Concat(columns...), func(column string) bool { return lastPart(column) != name })
}

// meaning is what a statement reads and returns. The zero value stands for a failure.
type meaning struct {
	// reads is all that decides the rows, and returns the columns of a query's result.
	reads, returns []string
}

func (m meaning) fails() bool { return m.reads == nil }

// keeps reports whether a statement does what it did, but for columns at the end of its result.
func (m meaning) keeps(was meaning) bool {
	return slices.Equal(m.reads, was.reads) && len(m.returns) >= len(was.returns) && slices.Equal(m.returns[:len(was.returns)], was.returns)
}

// shape is a statement about the tables {t} and {u} and the column {c}. Its meaning is given the columns of the two.
type shape struct {
	sql     string
	meaning func(t, u []string, c string) meaning
}

// only is the meaning of a statement that holds, and reads some columns.
func only(holds bool, reads ...[]string) meaning {
	if !holds {
		return meaning{}
	}
	return meaning{reads: append([]string{}, slices.Concat(reads...)...)}
}

func oneColumn(t, _ []string, c string) meaning { return only(len(named(c, t)) == 1, named(c, t)) }

var shapes = []shape{
	{"SELECT {c} FROM {t}", oneColumn},
	{"WITH w AS (SELECT * FROM {t}) SELECT max({c}) AS m FROM w", oneColumn},
	{"SELECT * FROM {t}", func(t, _ []string, _ string) meaning { return meaning{[]string{}, t} }},
	{"SELECT {c} FROM {t} x CROSS JOIN {u} y", func(t, u []string, c string) meaning {
		return only(len(named(c, t, u)) == 1, named(c, t, u))
	}},
	{"SELECT 1 AS one FROM {t} x WHERE EXISTS (SELECT 1 FROM {u} y WHERE {c} > 0)", func(t, u []string, c string) meaning {
		innermost := named(c, u, t)
		return only(len(innermost) > 0, innermost[:min(1, len(innermost))])
	}},
	{"SELECT count(*) AS n FROM {t} x NATURAL JOIN {u} y", func(t, u []string, _ string) meaning {
		keys := slices.DeleteFunc(slices.Clone(t), func(column string) bool { return len(named(lastPart(column), u)) == 0 })
		return only(true, slices.Sorted(slices.Values(keys)))
	}},
	{"SELECT q FROM (SELECT * FROM {t}) s (p, q, r)", func(t, _ []string, _ string) meaning {
		return only(len(t) == 3, t[min(1, len(t)):min(2, len(t))])
	}},
	{"SELECT {c} FROM (SELECT * FROM {t} ORDER BY 1 LIMIT 5)", func(t, _ []string, c string) meaning {
		return only(len(named(c, t)) == 1, named(c, t), t[:1])
	}},
	{"SELECT 1 AS one FROM {t} WHERE (1, 2) IN (SELECT * FROM {u})", func(_, u []string, _ string) meaning { return only(len(u) == 2, u) }},
	{"INSERT INTO {t} SELECT * FROM {u}", func(t, u []string, _ string) meaning { return only(len(t) == len(u), t, u) }},
	{"SELECT * FROM {t} UNION ALL SELECT * FROM {u}", func(t, u []string, _ string) meaning { return only(len(t) == len(u), t, u) }},
}

// query is a shape with its names filled in.
type query struct {
	shape
	t, u, c string
}

func (q query) String() string {
	return strings.NewReplacer("{t}", q.t, "{u}", q.u, "{c}", q.c).Replace(q.sql)
}

func (q query) meaningIn(m model) meaning {
	t, u := m.columnsOf(q.t), m.columnsOf(q.u)
	if !strings.Contains(q.sql, "{u}") {
		u = t
	}
	if t == nil || u == nil {
		return meaning{}
	}
	found := q.meaning(t, u, q.c)
	if !found.fails() {
		found.reads = append(found.reads, strings.TrimSuffix(t[0], lastPart(t[0])), strings.TrimSuffix(u[0], lastPart(u[0])))
	}
	return found
}

// modeller makes random models, queries and changes.
type modeller struct{ *rand.Rand }

func oneOf[T any](g modeller, choices []T) T { return choices[g.IntN(len(choices))] }

func (g modeller) columns() (columns []string) {
	for _, i := range g.Perm(len(modelColumns))[:2+g.IntN(2)] {
		columns = append(columns, modelColumns[i])
	}
	return columns
}

func (g modeller) model() model {
	m := model{map[string][]string{"sales.t": g.columns()}, oneOf(g, [][]string{{"sales", "utils"}, {"utils", "sales"}})}
	for range 3 {
		m.tables[oneOf(g, modelSchemas)+"."+oneOf(g, modelTables)] = g.columns()
	}
	return m
}

// query returns one that runs in the model, and names no table twice.
func (g modeller) query(m model) query {
	table := func() string { return oneOf(g, []string{"", "", "sales.", "utils."}) + oneOf(g, modelTables) }
	for {
		q := query{oneOf(g, shapes), table(), table(), oneOf(g, modelColumns)}
		if lastPart(q.t) != lastPart(q.u) && !q.meaningIn(m).fails() {
			return q
		}
	}
}

// mutate changes a model, and returns the migration that does so, which is empty for a change of the path.
func (g modeller) mutate(m *model) (migration string) {
	name := oneOf(g, slices.Sorted(maps.Keys(m.tables)))
	columns := m.tables[name]
	old := oneOf(g, columns)
	fresh := oneOf(g, slices.DeleteFunc(slices.Clone(modelColumns), func(c string) bool { return slices.Contains(columns, c) }))
	others := slices.DeleteFunc(slices.Clone(columns), func(c string) bool { return c == old })
	alter := "ALTER TABLE " + name
	switch g.IntN(9) {
	case 0:
		delete(m.tables, name)
		return "DROP TABLE " + name
	case 1:
		delete(m.tables, name)
		m.tables[name+"_old"] = columns
		return alter + " RENAME TO " + name + "_old"
	case 2:
		m.tables[name] = append(slices.Clone(columns), fresh)
		return alter + " ADD COLUMN " + fresh + " INT"
	case 3:
		m.tables[name] = append([]string{fresh}, columns...)
		return alter + " ADD COLUMN " + fresh + " INT FIRST"
	case 4:
		m.tables[name] = others
		return alter + " DROP COLUMN " + old
	case 5:
		m.tables[name] = slices.Insert(others, slices.Index(columns, old), fresh)
		return alter + " RENAME COLUMN " + old + " TO " + fresh
	case 6:
		m.tables[name] = append([]string{old}, others...)
		return alter + " ALTER COLUMN " + old + " FIRST"
	case 7:
		vacant := oneOf(g, modelSchemas) + "." + oneOf(g, modelTables)
		if m.tables[vacant] == nil {
			m.tables[vacant] = g.columns()
			return createTable(vacant, m.tables[vacant])
		}
	}
	m.path = []string{m.path[1], m.path[0]}
	return ""
}
