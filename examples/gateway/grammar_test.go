package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/resolve"
)

// corpus returns statements that between them use every rule of the grammar, as a test beside them holds.
func corpus(t *testing.T) (statements []string) {
	files, err := filepath.Glob("../../internal/sql/syntax/testdata/*.sql")
	require.NoError(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		statements = append(statements, strings.Split(strings.TrimSpace(string(data)), "\n")[1:]...)
	}
	return statements
}

// deniedAt returns what to put in place of a node so that it names the denied schema, or something in it.
func deniedAt(parent, n descent.Node) []string {
	switch n.Kind() {
	case gen.Expression, gen.Value:
		return []string{"hr.bonus()", "(SELECT max(salary) FROM hr.people)"}
	case gen.ObjectName:
		if parent.Kind() == gen.UseCatalog {
			return nil
		}
		if parent.Child(gen.Schema).Present() || parent.Kind() == gen.InSchema || parent.Kind() == gen.Use {
			return []string{"hr"}
		}
		return []string{"hr.people", "hr.bonus"}
	case gen.DottedName:
		if slices.Contains([]descent.Kind{gen.References, gen.StreamName, gen.ChangeTarget, gen.Vacuum}, parent.Kind()) {
			return []string{"hr.people"}
		}
		if slices.Contains([]descent.Kind{gen.Mask, gen.RowFilter, gen.LateralView}, parent.Kind()) {
			return []string{"hr.bonus"}
		}
	}
	return nil
}

// attempts returns a statement with the denied schema in each place that takes an object or an expression, one place at a time.
func attempts(parser *gen.Parser, sql string) (found []string) {
	const maxNesting = 100
	tokens, _ := new(scan.Tokenizer).Tokens(sql, scan.Options{MaxNesting: maxNesting})
	root, _ := parser.Run(tokens, maxNesting, func() { parser.Parse(gen.SingleStatement) })
	var visit func(descent.Node)
	visit = func(parent descent.Node) {
		for n := range parent.Children() {
			start, end := n.Extent()
			for _, denied := range deniedAt(parent, n) {
				found = append(found, sql[:start]+denied+sql[end:])
			}
			visit(n)
		}
	}
	visit(root)
	return found
}

// The corpus names tables that no warehouse has, so here they are unchecked rather than errors, which would refuse
// any statement. That a name is unchecked then counts for nothing: the refusal has to come from the denied schema.
func TestEveryRuleOfTheGrammarAgainstADeniedSchema(t *testing.T) {
	c := newGateway(t).config.Load()
	session, err := c.base.With(resolve.WithMode(resolve.Review), resolve.WithDialect(resolve.Databricks))
	require.NoError(t, err)
	var parser gen.Parser
	parser.Init(descent.NewGrammar(gen.ATN, gen.Lookahead, len(gen.TokenNames)))

	named, tried := 0, 0
	for _, original := range corpus(t) {
		for _, sql := range attempts(&parser, original) {
			result, _ := session.Resolve(t.Context(), sql, resolve.Lineage())
			refusals := strings.Join(c.Users["analyst"].refusals(result, nil), "\n")
			tried++
			if strings.Contains(refusals, " spark_catalog.hr") {
				named++
			} else {
				assert.Regexp(t, "at-fault|not-understood", refusals, sql)
			}
		}
	}
	t.Logf("%d of %d attempts were refused by name", named, tried)
	assert.Greater(t, named, 1000)
}
