package selftest_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// header returns the init statement of an if or a switch, and what that goes on to test.
func header(node ast.Node) (init ast.Stmt, tests []ast.Node) {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init, []ast.Node{node.Cond}
	case *ast.TypeSwitchStmt:
		return node.Init, []ast.Node{node.Assign}
	case *ast.SwitchStmt:
		if node.Tag != nil {
			return node.Init, []ast.Node{node.Tag}
		}
		for _, clause := range node.Body.List {
			for _, test := range clause.(*ast.CaseClause).List {
				tests = append(tests, test)
			}
		}
		return node.Init, tests
	}
	return nil, nil
}

// hidesWork reports whether a header does anything but declare variables for its own test.
func hidesWork(node ast.Node) bool {
	init, tests := header(node)
	declaration, ok := init.(*ast.AssignStmt)
	if !ok || declaration.Tok != token.DEFINE {
		return init != nil
	}
	for _, test := range tests {
		for part := range ast.Preorder(test) {
			used, ok := part.(*ast.Ident)
			if ok && slices.ContainsFunc(declaration.Lhs, func(e ast.Expr) bool { return e.(*ast.Ident).Name == used.Name }) {
				return false
			}
		}
	}
	return true
}

func TestHidesWork(t *testing.T) {
	for statement, want := range map[string]bool{
		"if x {}":                      false,
		"if v, ok := m[k]; ok {}":      false,
		"switch v := f(); { case v: }": false,
		"switch v := x.(type) {}":      false,
		"if x = f(); x {}":             true,
		"if n++; n > 1 {}":             true,
		"if n += 2; n > 1 {}":          true,
		"if f(); x {}":                 true,
		"if v := f(); x {}":            true,
		"switch v := f(); x {}":        true,
	} {
		function, err := parser.ParseExpr("func() { " + statement + " }")
		require.NoError(t, err)
		assert.Equal(t, want, hidesWork(function.(*ast.FuncLit).Body.List[0]), statement)
	}
}

// A reader takes the header of an if or a switch for its test, and misses any other work there.
func TestHeadersHideNoWork(t *testing.T) {
	positions := token.NewFileSet()
	for _, p := range load(t, 0, "./...") {
		names, err := filepath.Glob(filepath.Join(p.Dir, "*.go"))
		require.NoError(t, err)
		for _, name := range names {
			file, err := parser.ParseFile(positions, name, nil, parser.ParseComments|parser.SkipObjectResolution)
			require.NoError(t, err)
			if ast.IsGenerated(file) {
				continue
			}
			for node := range ast.Preorder(file) {
				if hidesWork(node) {
					t.Errorf("%s: give the first statement of this header a line of its own", positions.Position(node.Pos()))
				}
			}
		}
	}
}
