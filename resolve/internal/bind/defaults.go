package bind

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// omittedDefaults binds the default of each parameter that a call of so many arguments leaves out.
// Spark binds it as it does the body, unless the call names an argument: then the caller's path decides.
func (b Binder) omittedDefaults(found *lookup.Result, at ast.Span, args []ast.Expr, count int) {
	function := found.Object
	if function == nil || function.Body == nil || function.Signature == nil || b.frame.shallow {
		return
	}
	var named []string
	for _, e := range args {
		if arg, ok := e.(*ast.NamedArg); ok {
			named = append(named, strings.ToLower(arg.Name.Text))
		}
	}
	for i, param := range function.Signature.Params {
		if param.Default == "" || i < count-len(named) || slices.Contains(named, strings.ToLower(param.Name)) {
			continue
		}
		inner := b.bodyFrame(found, *b.Env(), at)
		if named == nil {
			inner = b.functionFrame(found, at)
		}
		inner.Source, inner.defaultOf = Source{SQL: subst.Holed(param.Default)}, param.Name
		b.enter(found, inner, at, Resolving, func(b Binder) *relation {
			e, query := b.parseBody(false)
			return b.routine(b.parameters(function.Name.Last(), []catalog.Column{}), false, e, query)
		})
	}
}
