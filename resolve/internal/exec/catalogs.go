package exec

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/ast"
	"sqlpath.example/sqlpath.git/internal/fault"
)

var catalogsClosed = fault.Define("SQLPATH_CATALOG_STATEMENT_DISABLED", "0A000", "", "this session does not let SQL open or change a catalog")

func (x *executor) manageCatalog(node *ast.ManageCatalog) {
	x.b.Fail(node.Span, catalogsClosed.New(node.Span))
}

func (x *executor) showCatalogs(matches func(string) bool) {
	names := slices.DeleteFunc(x.State.StoreNames(), func(name string) bool { return !matches(name) })
	x.answer([]string{"catalog"}, oneColumn(names))
}
