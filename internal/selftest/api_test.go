package selftest_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

func TestAPI(t *testing.T) {
	var public []string
	for _, p := range load(t, 0, "./...") {
		if p.Name != "main" && len(p.GoFiles) > 0 && !isInternal(p.PkgPath) {
			public = append(public, p.PkgPath)
		}
	}
	var lines []string
	for _, p := range load(t, packages.NeedTypes|packages.NeedSyntax, public...) {
		l := listing{t: t, pkg: p.Types}
		for _, name := range p.Types.Scope().Names() {
			l.object(p.Types.Scope().Lookup(name))
		}
		lines = append(lines, l.lines...)
		assert.Empty(t, undocumented(p.Syntax), "exported by %s without a doc comment", short(p.PkgPath))
	}
	slices.Sort(lines)
	listed := strings.Join(lines, "\n") + "\n"

	file := filepath.Join(root, "api.txt")
	if *update {
		require.NoError(t, os.WriteFile(file, []byte(listed), 0o644))
	}
	committed, err := os.ReadFile(file)
	require.NoError(t, err)
	promised := strings.Split(strings.TrimSpace(string(committed)), "\n")
	assert.Empty(t, without(promised, lines), "gone from the exported API, which breaks its users")
	assert.Empty(t, without(lines, promised), "new in the exported API; if that is meant, run go test ./internal/selftest -update")
}

// isModel is true of the package whose types resolve exports as its own.
func isModel(p *types.Package) bool { return short(p.Path()) == "resolve/internal/model" }

func isInternal(importPath string) bool { return strings.Contains(importPath+"/", "/internal/") }

func without(all, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(others, s) }), "\n")
}

// listing gathers one line for each promise that a package makes.
type listing struct {
	t     *testing.T
	pkg   *types.Package
	lines []string
}

func (l *listing) add(format string, args ...any) {
	l.lines = append(l.lines, short(l.pkg.Path())+": "+fmt.Sprintf(format, args...))
}

func (l *listing) text(t types.Type) string {
	return types.TypeString(t, func(other *types.Package) string {
		if other == l.pkg || isModel(other) {
			return ""
		}
		assert.False(l.t, isInternal(other.Path()) || strings.Contains(other.Path(), "antlr"), "%s exposes a type of %s", l.pkg.Path(), other.Path())
		return other.Name()
	})
}

func (l *listing) function(f *types.Func) string {
	return f.Name() + strings.TrimPrefix(l.text(f.Type()), "func")
}

func (l *listing) object(object types.Object) {
	if !object.Exported() {
		return
	}
	switch o := object.(type) {
	case *types.Const:
		l.add("const %s %s = %s", o.Name(), l.text(o.Type()), o.Val().ExactString())
	case *types.Var:
		l.add("var %s %s", o.Name(), l.text(o.Type()))
	case *types.Func:
		l.add("func %s", l.function(o))
	case *types.TypeName:
		if named, ok := types.Unalias(o.Type()).(*types.Named); ok && isModel(named.Obj().Pkg()) {
			l.namedType(o.Name(), named)
		} else if o.IsAlias() {
			l.add("type %s = %s", o.Name(), l.text(types.Unalias(o.Type())))
		} else {
			l.namedType(o.Name(), o.Type())
		}
	}
}

func (l *listing) namedType(name string, t types.Type) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		l.structType(name, s)
	} else {
		// An interface is one line, since a new method breaks those who implement it.
		l.add("type %s %s", name, l.text(t.Underlying()))
	}
	onValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		receiver := name
		if onValue.Lookup(l.pkg, method.Obj().Name()) == nil {
			receiver = "*" + name
		}
		if method.Obj().Exported() {
			l.add("type %s, method (%s) %s", name, receiver, l.function(method.Obj().(*types.Func)))
		}
	}
}

func (l *listing) structType(name string, s *types.Struct) {
	l.add("type %s struct", name)
	keyed := s.NumFields() == 0
	for field := range s.Fields() {
		if field.Exported() {
			l.add("type %s, field %s %s", name, field.Name(), l.text(field.Type()))
		} else {
			keyed = true
		}
	}
	assert.True(l.t, keyed, "%s.%s takes an unkeyed literal; give it a field _ struct{}", l.pkg.Name(), name)
}

// undocumented returns the exported names that have no comment of their own or of their group.
func undocumented(files []*ast.File) []string {
	var names []string
	need := func(name *ast.Ident, comments ...*ast.CommentGroup) {
		if name.IsExported() && !slices.ContainsFunc(comments, func(c *ast.CommentGroup) bool { return c.Text() != "" }) {
			names = append(names, name.Name)
		}
	}
	if !slices.ContainsFunc(files, func(f *ast.File) bool { return f.Doc != nil }) {
		names = append(names, "the package itself")
	}
	for _, file := range files {
		for _, declaration := range file.Decls {
			switch d := declaration.(type) {
			case *ast.FuncDecl:
				if d.Recv == nil || ast.IsExported(strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*")) {
					need(d.Name, d.Doc)
				}
			case *ast.GenDecl:
				for _, spec := range d.Specs {
					switch s := spec.(type) {
					case *ast.TypeSpec:
						need(s.Name, d.Doc, s.Doc)
					case *ast.ValueSpec:
						for _, name := range s.Names {
							need(name, d.Doc, s.Doc, s.Comment)
						}
					}
				}
			}
		}
	}
	return names
}
