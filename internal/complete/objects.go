package complete

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// maxListed bounds the offers from one schema, so that their cost does not grow with it.
const maxListed = 200

var kindOfClass = map[catalog.Class]resolve.Kind{
	catalog.Namespaces: resolve.Schema, catalog.Relations: resolve.Table, catalog.Functions: resolve.Function, catalog.Procedures: resolve.Procedure,
}

// objects offers those of some classes that a name could go on to, and the schemas and catalogs that lead to more.
func (c *completer) objects(qualifier path.Name, byPath bool, classes ...catalog.Class) {
	current := c.session.CurrentSchema()
	if len(qualifier) > 0 {
		// It may start with a catalog, or be a schema of the current one or of system.
		for _, schema := range []path.Name{qualifier, slices.Concat(current[:1], qualifier), slices.Concat(path.Name{catalogconf.SystemCatalog}, qualifier)} {
			c.contents(schema, append(classes, catalog.Namespaces)...)
		}
		return
	}
	schemas := []path.Name{{catalogconf.SystemCatalog, "session"}, current}
	if byPath {
		schemas = c.session.Path()
	}
	for _, schema := range schemas {
		c.contents(schema, classes...)
	}
	c.contents(current[:1], catalog.Namespaces)
	c.catalogs()
}

func (c *completer) catalogs() {
	for _, name := range append(c.session.Catalogs(), catalogconf.SystemCatalog) {
		c.offerName(resolve.Catalog, name)
	}
}

// contents offers what a schema holds. Its name starts with a catalog, which may not exist.
func (c *completer) contents(schema path.Name, classes ...catalog.Class) {
	for _, class := range classes {
		for _, name := range workspace.NamesIn(c.ctx, c.session, schema, class).WithPrefix(strings.TrimPrefix(c.word, "`"), maxListed) {
			isOperator := schema[0] == catalogconf.SystemCatalog && class == catalog.Functions && !scan.IsPlainWord(name)
			if !isOperator {
				c.offerName(kindOfClass[class], name)
			}
		}
	}
}
