package syntax

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/fault"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// appendParts adds to a name what one identifier stands for: one part, or any number if it is IDENTIFIER('...').
func (b *builder) appendParts(name *ast.Name, n node) {
	b.poller.Step()
	token := n.Token(0)
	text := b.tokenText(token)
	switch token.Type {
	case gen.QUOTED_WORD:
		text, name.Quoted = unquote(text), true
	case gen.LITERAL_IDENTIFIER:
		name.Parts, name.Indirect = append(name.Parts, b.nameIn(n.First().First())...), true
		return
	case gen.WORD:
		if !scan.IsPlainWord(text) {
			panic(b.invalidWord(token))
		}
	}
	name.Parts = append(name.Parts, text)
}

func (b *builder) invalidWord(token descent.Token) *sqlerr.Error {
	if b.holdsSecret(token) {
		return b.unexpected(token, "a name")
	}
	return invalidIdentifier.New(tokenSpan(token), b.tokenText(token))
}

func unquote(quoted string) string {
	quote := quoted[:1]
	return strings.ReplaceAll(quoted[1:len(quoted)-1], quote+quote, quote)
}

// nameIn parses a string as a name, which cannot hold another IDENTIFIER.
func (b *builder) nameIn(text node) path.Name {
	inner := b.Options
	inner.LegacyIdentifierClause = true
	parts, err := Name(b.stringValue(text), inner)
	if err != nil {
		at := span(text)
		err.Span = sqlerr.Span{Start: at.Start, End: at.End}
		panic(err)
	}
	return parts
}

// dottedName builds a name from a node whose children are identifiers.
func (b *builder) dottedName(n node) ast.Name {
	tokens := n.Tokens()
	name := ast.Name{Span: span(n), Parts: b.parts.Take(len(tokens)/2 + 1)[:0]}
	if marker := soleMarker(n); marker.Present() {
		return ast.Name{Span: name.Span, Computed: b.marker(marker), Indirect: true}
	}
	for part := range n.Children() {
		b.appendParts(&name, part)
	}
	name.Parts = slices.Clip(name.Parts)
	return name
}

// soleMarker returns the marker of a name that is all IDENTIFIER(:marker).
func soleMarker(name node) node {
	if lead(name) != gen.LITERAL_IDENTIFIER || name.After(name.First()).Present() {
		return node{}
	}
	text := name.First().First().First()
	if marker := text.First(); marker.Present() && span(marker) == span(text) {
		return marker
	}
	return node{}
}

func (b *builder) dottedNames(n node) []ast.Name { return each(n.All(gen.DottedName), b.dottedName) }

func (b *builder) objectName(n node) ast.Name {
	if n.First().Kind() == gen.DottedName {
		return b.dottedName(n.First())
	}
	return b.computedName(span(n), b.expression(n.First()))
}

// subject returns the name of the object that a statement or clause is about.
func (b *builder) subject(n node) ast.Name { return b.objectName(n.Child(gen.ObjectName)) }

// computedName builds IDENTIFIER(argument).
func (b *builder) computedName(at ast.Span, argument ast.Expr) ast.Name {
	if literal, ok := argument.(*ast.Literal); ok && literal.Kind == ast.String {
		if parts, err := Name(literal.Value, b.Options); err == nil {
			return ast.Name{Span: at, Parts: parts, Indirect: true}
		}
	}
	return ast.Name{Span: at, Computed: argument, Indirect: true}
}

// ident builds an identifier of one part; an absent node gives the zero Ident.
func (b *builder) ident(n node) ast.Ident {
	if !n.Present() {
		return ast.Ident{}
	}
	name := ast.Name{Parts: b.parts.Take(1)[:0]}
	b.appendParts(&name, n)
	if len(name.Parts) > 1 {
		panic(tooManyParts.New(span(n), name.Parts.Quoted(), "1"))
	}
	return ast.Ident{Span: span(n), Text: name.Parts[0]}
}

// identList builds every identifier under a node.
func (b *builder) identList(n node) []ast.Ident { return each(n.Find(gen.Identifier), b.ident) }

// identRefs builds every identifier under a node as a reference to a column.
func (b *builder) identRefs(n node) []ast.Expr {
	return each(n.Find(gen.Identifier), func(identifier node) ast.Expr {
		name := ast.Name{Span: span(identifier)}
		b.appendParts(&name, identifier)
		return &ast.Ref{Name: name}
	})
}

// nameRefs builds every dotted name under a node as a reference to a column.
func (b *builder) nameRefs(n node) []ast.Expr {
	return each(n.Find(gen.DottedName), func(name node) ast.Expr { return &ast.Ref{Name: b.dottedName(name)} })
}

func plainName(at ast.Span, parts ...string) ast.Name { return ast.Name{Span: at, Parts: parts} }

func (b *builder) marker(n node) *ast.Marker {
	return &ast.Marker{Span: span(n), Name: b.ident(n.First()).Text}
}

func (b *builder) pathList(n node) (elements []path.Element, spans []ast.Span) {
	for element := range n.Children() {
		elements, spans = append(elements, b.pathElement(element)), append(spans, span(element))
	}
	return elements, spans
}

func (b *builder) pathElement(n node) path.Element {
	if n.First().Present() {
		name := b.dottedName(n.First())
		if name.Computed != nil {
			name.Parts = path.Name{ast.Hole}
		}
		if len(name.Parts) == 1 && !ast.HasHole(name.Parts[0]) {
			err := pathNeedsCatalog.New(name.Span, name.Parts[0])
			err.Hint = "write it as spark_catalog." + fault.Clip(name.Parts.String()) + ", or with the catalog that holds it"
			panic(err)
		}
		return path.Element{Name: name.Parts}
	}
	switch lead(n) {
	case gen.DEFAULT_PATH:
		return path.Element{Keyword: path.DefaultPath}
	case gen.SYSTEM_PATH:
		return path.Element{Keyword: path.SystemPath}
	case gen.PATH:
		return path.Element{Keyword: path.StoredPath}
	}
	return path.Element{Keyword: path.CurrentSchema}
}
