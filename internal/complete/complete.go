// Package complete says what may come next at a place in half-typed SQL.
package complete

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// The kinds of offers that are no names.
const (
	Keyword resolve.Kind = "keyword"
	Setting resolve.Kind = "setting"
)

// Offer is one thing that may be typed, as SQL. A view is offered as a Table.
type Offer struct {
	Text string
	Kind resolve.Kind
}

// Completion holds what may replace the word from Start to End, which the cursor is in.
type Completion struct {
	Start, End int
	// Offers are sorted. They start with the text up to the cursor, but for its case and for a backtick
	// or catalog that it lacks. Of the many objects of a large schema they hold the first few and the last.
	Offers []Offer
}

// At completes the word that ends at an offset of a script. What follows the offset counts, as the
// FROM after a select list does, and need not parse. A catalog that cannot be listed offers nothing.
func At(ctx context.Context, session *resolve.Session, script string, offset int) Completion {
	p, isCode := placeOf(script, offset)
	c := completer{ctx: ctx, session: session, place: p}
	switch {
	case !isCode:
	case p.isInPathList():
		c.pathEntries()
	case p.isInSettingKey():
		c.settings()
	default:
		c.statement()
	}
	return c.completion()
}

// Name completes a text that is a name: of a table's column, or else of the first class of which an object fits, or else of a schema.
func Name(ctx context.Context, session *resolve.Session, text string, classes ...catalog.Class) Completion {
	p, isCode := placeOf(text, len(text))
	c := completer{ctx: ctx, session: session, place: p}
	if !isCode {
		return c.completion()
	}
	if table, _ := session.Relation(ctx, p.qualifier().Quoted()); table.Object != nil {
		for _, column := range table.Object.Columns {
			c.offerName(resolve.Column, column.Name)
		}
	}
	isObject := func(o Offer) bool { return o.Kind != resolve.Schema && o.Kind != resolve.Catalog }
	for _, class := range append(classes, catalog.Namespaces) {
		if !slices.ContainsFunc(c.offers, isObject) {
			c.objects(p.qualifier(), true, class)
		}
	}
	return c.completion()
}

// completer gathers the offers for one place.
type completer struct {
	ctx     context.Context
	session *resolve.Session
	place
	offers []Offer
}

func (c *completer) statement() {
	sight := sightAt(c.ctx, c.session, c.place)
	if sight == nil {
		c.withoutSight()
		return
	}
	for _, visible := range sight.Names {
		c.offerName(visible.Kind, visible.Name)
	}
	hasNames := c.offers != nil
	// A statement that makes or drops an object never goes by the path.
	byPath := sight.Role == resolve.Read || sight.Role == resolve.Write
	switch {
	case sight.Kind == resolve.Catalog:
		c.catalogs()
	case sight.Kind == resolve.Schema || sight.Role == resolve.Create:
		c.objects(sight.Qualifier, byPath)
	case sight.IsExpression && c.mayBeFunction(sight):
		c.objects(sight.Qualifier, byPath, catalog.Functions)
	case sight.Kind != resolve.Column && sight.Kind != resolve.Variable:
		c.objects(sight.Qualifier, byPath, sight.Kind.Class())
	}
	if c.word != "" && (sight.IsExpression && !hasNames || c.offers == nil) {
		c.keywords()
	}
}

// mayBeFunction is false after a relation or a struct, and with nothing typed, where hundreds of functions would bury the columns.
func (c *completer) mayBeFunction(sight *resolve.Sight) bool {
	if len(sight.Qualifier) > 0 {
		return len(sight.Names) == 0
	}
	return c.word != ""
}

// withoutSight serves a place that takes no name, or that could not be reached.
func (c *completer) withoutSight() {
	if qualifier := c.qualifier(); qualifier != nil || c.followsAny("FROM", "JOIN") {
		c.objects(qualifier, true, catalog.Relations)
	}
	if c.offers == nil {
		c.keywords()
	}
}

// offerName writes a name as SQL: in backticks if it needs them, or if the word has opened one.
func (c *completer) offerName(kind resolve.Kind, name string) {
	switch {
	case name == "" || ast.HasHole(name) || !startsWith(name, strings.TrimPrefix(c.word, "`")):
	case strings.HasPrefix(c.word, "`"):
		c.offers = append(c.offers, Offer{path.Name{name}.Quoted(), kind})
	default:
		c.offers = append(c.offers, Offer{path.Name{name}.String(), kind})
	}
}

func (c *completer) offer(kind resolve.Kind, text string) {
	if startsWith(text, c.word) {
		c.offers = append(c.offers, Offer{text, kind})
	}
}

func startsWith(text, word string) bool {
	return len(text) >= len(word) && strings.EqualFold(text[:len(word)], word)
}

func (c *completer) completion() Completion {
	slices.SortStableFunc(c.offers, func(a, b Offer) int { return cmp.Compare(strings.ToLower(a.Text), strings.ToLower(b.Text)) })
	return Completion{c.start, c.end, slices.CompactFunc(c.offers, func(a, b Offer) bool { return strings.EqualFold(a.Text, b.Text) })}
}
