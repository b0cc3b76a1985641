package bind

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/ast"
	"sqlpath.example/sqlpath.git/internal/spark"
)

// maxMadeUpName is the length past which a name made from an expression is cut short.
const maxMadeUpName = 1024

// pretty returns the name that Spark gives a column that has no alias. It is
// exact for literals, fields and subscripts. For the rest Spark prints the
// expression after it has added casts, so this is a likeness.
func (b *Binder) pretty(e ast.Expr) string {
	if literal, ok := e.(*ast.Literal); ok {
		return spark.LiteralName(literal)
	}
	p := printer{b: b}
	p.expr(e)
	return p.String()
}

type printer struct {
	strings.Builder
	b *Binder
}

func (p *printer) expr(e ast.Expr) {
	if p.Len() > maxMadeUpName {
		return
	}
	switch e := e.(type) {
	case *ast.Literal:
		p.WriteString(spark.LiteralName(e))
	case *ast.Ref:
		p.ref(e)
	case *ast.Star:
		p.WriteString("1")
	case *ast.Call:
		p.WriteString(strings.ToLower(e.Name.Parts.Last()) + "(")
		if e.Distinct {
			p.WriteString("DISTINCT ")
		}
		p.list(e.Args, ", ", ")")
		if e.Over != nil {
			p.WriteString(" " + p.source(e.Over))
		}
	case *ast.Op:
		p.operator(e)
	case *ast.Cast:
		p.WriteString("CAST(")
		p.expr(e.X)
		p.WriteString(" AS " + strings.ToUpper(e.Type.String()) + ")")
	case *ast.Field:
		p.expr(e.X)
		p.WriteString("." + e.Name.Text)
	case *ast.Index:
		p.expr(e.X)
		p.WriteString("[")
		p.list([]ast.Expr{e.Index}, "", "]")
	case *ast.Subquery:
		p.WriteString("scalarsubquery()")
	default:
		p.WriteString(p.source(e))
	}
}

func (p *printer) ref(e *ast.Ref) {
	if e.Computed != nil {
		p.WriteString(p.source(e))
		return
	}
	name := e.Parts.Last()
	if _, isFunction := p.b.parameterless(e.Parts); isFunction || isKeyword(&e.Name, "current_path") {
		name = strings.ToLower(name) + "()"
	}
	p.WriteString(name)
}

func (p *printer) operator(e *ast.Op) {
	switch {
	case e.Op == "||":
		p.WriteString("concat(")
		p.list(e.Args, ", ", ")")
	case e.Op == "FIRST" || e.Op == "LAST" || e.Op == "ANY_VALUE":
		p.WriteString(strings.ToLower(e.Op) + "(")
		p.list(e.Args, ", ", ")")
	case len(e.Args) == 2 && (len(e.Op) < 3 || e.Op == "AND") && e.Op != "IN" && e.End-e.Start < maxMadeUpName:
		p.WriteString("(")
		p.list(e.Args, " "+e.Op+" ", ")")
	default:
		p.WriteString("(" + p.source(e) + ")")
	}
}

func (p *printer) list(items []ast.Expr, separator, end string) {
	for i, item := range items {
		if i > 0 && p.Len() <= maxMadeUpName {
			p.WriteString(separator)
		}
		p.expr(item)
	}
	p.WriteString(end)
}

func (p *printer) source(node ast.Node) string {
	text := p.b.Text(node.Pos())
	return strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), maxMadeUpName)], "")), " ")
}
