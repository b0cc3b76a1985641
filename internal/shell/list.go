package shell

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// listing is a command that lists objects of some kinds.
type listing struct {
	noun  string
	kinds []catalog.Kind
}

var (
	tables    = listing{"table", []catalog.Kind{catalog.Table}}
	views     = listing{"view", []catalog.Kind{catalog.View}}
	relations = listing{"table or view", []catalog.Kind{catalog.Table, catalog.View}}
	routines  = listing{"function", []catalog.Kind{catalog.Function, catalog.TableFunction, catalog.Procedure}}
)

// found is an object that a pattern matches.
type found struct {
	name path.Name
	kind catalog.Kind
}

var builtinSchema = path.Name{catalogconf.SystemCatalog, "builtin"}

func (l listing) command() func(*call, context.Context) error {
	return func(c *call, ctx context.Context) error { return c.list(ctx, l) }
}

func (c *call) list(ctx context.Context, l listing) error {
	p, err := parsePattern(c.argument)
	if err != nil {
		return err
	}
	objects := l.find(ctx, c, p)
	if c.argument == "" && !c.Out.Detail.All {
		objects = slices.DeleteFunc(objects, func(o found) bool { return o.name.Parent().EqualFold(builtinSchema) })
	}
	hiders, err := c.hiders(ctx, objects)
	if err != nil {
		return err
	}
	isRoutine := l.kinds[0].Class() != catalog.Relations
	a := report.Answer{Columns: []string{"schema", "name", "kind", "note"}}
	if isRoutine {
		a.Columns = slices.Insert(a.Columns, 3, "signature")
	}
	onPath := c.pathSchemas()
	for _, o := range objects {
		row := []string{o.name.Parent().String(), o.name[len(o.name)-1:].String(), phrase.Noun(resolve.Kind(o.kind))}
		if isRoutine {
			row = append(row, signatureText(c.load(ctx, o.name, o.kind.Class())))
		}
		note := ""
		if hider := hiders[keyOf(o.name, o.kind.Class())]; hider != nil {
			note = "hidden by " + hider.String()
		} else if !slices.ContainsFunc(onPath, o.name.Parent().EqualFold) {
			note = "not on the path"
		}
		a.Rows = append(a.Rows, append(row, note))
	}
	if a.Rows == nil {
		a.Notes = []string{l.nothingFound(p)}
	}
	if ctx.Err() == nil {
		c.answer(a)
	}
	return nil
}

func (l listing) nothingFound(p pattern) string {
	if len(p) > 1 {
		return "no " + l.noun + " was found that matches"
	}
	return "no " + l.noun + " was found along the path; the pattern *.* searches every schema of the current catalog"
}

// find returns the objects that match, along the path unless the pattern has a schema.
func (l listing) find(ctx context.Context, c *call, p pattern) (objects []found) {
	schemas := c.pathSchemas()
	schemaPattern, namePattern := p.cut()
	if len(schemaPattern) > 0 {
		schemas = c.schemasMatching(ctx, schemaPattern)
	}
	for _, schema := range schemas {
		for _, class := range l.classes() {
			for _, entry := range c.entries(ctx, schema, class) {
				if !namePattern.MatchString(entry.Name) {
					continue
				}
				name := schema.Child(entry.Name)
				if kind := c.kindOf(ctx, name, entry, class); slices.Contains(l.kinds, kind) {
					objects = append(objects, found{name, kind})
				}
			}
		}
	}
	return objects
}

func (l listing) classes() (classes []catalog.Class) {
	for _, kind := range l.kinds {
		classes = append(classes, kind.Class())
	}
	return slices.Compact(classes)
}

// kindOf loads an object if its listing does not tell. One that cannot be loaded is taken for the commonest of its class.
func (c *call) kindOf(ctx context.Context, name path.Name, entry catalog.Entry, class catalog.Class) catalog.Kind {
	if entry.Kind != "" {
		return entry.Kind
	}
	if object := c.load(ctx, name, class); object != nil {
		return object.Kind
	}
	return catalog.Kind(kindsOf[class][0])
}

// signatureText is empty if it is not known, as for a builtin.
func signatureText(routine *catalog.Object) string {
	if routine == nil || routine.Signature == nil {
		return ""
	}
	text := columnsText(routine.Signature.Params)
	switch {
	case routine.Kind == catalog.TableFunction && routine.Columns != nil:
		text += " -> table" + columnsText(routine.Columns)
	case routine.Signature.Returns != nil:
		text += " -> " + routine.Signature.Returns.String()
	}
	return text
}

func columnsText(columns []catalog.Column) string {
	texts := make([]string, len(columns))
	for i, column := range columns {
		texts[i] = strings.TrimSpace(column.Name + " " + column.Type.String())
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// listSchemas lists those of the path in its order, and then the others of the same catalogs.
func (c *call) listSchemas(ctx context.Context) error {
	p, err := parsePattern(c.argument)
	if err != nil {
		return err
	}
	onPath := c.pathSchemas()
	var schemas []path.Name
	if len(p) > 1 {
		schemas = c.schemasMatching(ctx, p)
	} else {
		schemas = slices.DeleteFunc(c.nearSchemas(ctx), func(schema path.Name) bool { return !p[0].MatchString(schema.Last()) })
	}
	a := report.Answer{Columns: []string{"catalog", "schema", "note"}}
	for _, schema := range schemas {
		note := "not on the path"
		if slices.ContainsFunc(onPath, schema.EqualFold) {
			note = cmp.Or(c.remarkOn(ctx, schema), "on the path")
		} else if !p.hasWildcard() && len(p) > 1 && c.load(ctx, schema, catalog.Namespaces) == nil {
			continue
		}
		a.Rows = append(a.Rows, []string{schema[:1].String(), schema[1:].String(), note})
	}
	if a.Rows == nil {
		a.Notes = []string{"no schema was found that matches; the pattern *.* searches every catalog"}
	}
	c.answer(a)
	return nil
}

// nearSchemas returns the path, and then what else the current catalog and those on the path hold.
func (c *call) nearSchemas(ctx context.Context) []path.Name {
	schemas := c.pathSchemas()
	for _, entry := range append(c.pathSchemas(), c.Session.CurrentSchema()) {
		for _, schema := range c.entries(ctx, entry[:1], catalog.Namespaces) {
			schemas = append(schemas, entry[:1].Child(schema.Name))
		}
	}
	return distinct(schemas)
}
