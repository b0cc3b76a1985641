package bind

import (
	"slices"
	"strings"
	"unicode/utf8"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// column is one output column of a relation.
type column struct {
	name string
	typ  *catalog.Type
	// qualifier is the name of its relation, any suffix of which may precede it; nil if it has none.
	qualifier *path.Name
	// decl is where the statement gives it its name, if it does.
	decl *ast.Span
	// origin and position say which column of a table or view it is, unchanged; origin may be nil.
	origin   *origin
	position int32
	// id is the same for a column that is selected twice.
	id int32
	// madeUp says that Spark derives the name from an expression, so ours may differ.
	madeUp bool
	// qualifiedOnly marks the hidden copy of a USING key.
	qualifiedOnly bool
	isParameter   bool
	isDefault     bool
}

// anyQualifier is the qualifier of a column whose relation is not known.
var anyQualifier path.Name

// unnamedSubquery is what Spark calls a subquery that has no alias.
var unnamedSubquery = path.Name{"__auto_generated_subquery_name"}

// origin is a table or view, and the name that its columns answer to.
type origin struct {
	target    path.Name
	home      model.Home
	columns   []catalog.Column
	qualifier path.Name
}

func (col *column) stored() *catalog.Column { return &col.origin.columns[col.position] }

// relation is what a query or an item of FROM gives.
type relation struct {
	columns []column
	// hidden columns answer to their names, but a star leaves them out.
	hidden []column
	// unknown has the qualifier of each part whose columns cannot be known; nil stands for any.
	unknown []path.Name
	// failed says that Spark cannot resolve it, so never looks at what is above it.
	failed bool
	// below is the input that ORDER BY can still reach, within the limits of grouping.
	below    *relation
	grouping *grouping
	row      []Value

	// index is built once a wide relation has been searched a few times.
	index    map[string][]int32
	searches int
}

func (r *relation) hasUnknown() bool { return len(r.unknown) > 0 }

// unknownRelation returns a relation of unknown columns.
func unknownRelation(qualifier path.Name, failed bool) *relation {
	return &relation{unknown: []path.Name{qualifier}, failed: failed}
}

// relationOf returns a relation with the given columns; table is the table or view that has them, if any.
func (b Binder) relationOf(qualifier path.Name, table *lookup.Result, columns []catalog.Column) *relation {
	if columns == nil {
		return unknownRelation(qualifier, false)
	}
	from := origin{columns: columns, qualifier: qualifier}
	if table != nil {
		from.target, from.home = table.Target, table.Home
	}
	return b.frame.scratch.relations.Add(relation{columns: b.columnsFrom(from, &b.frame.scratch.visible)})
}

func (b Binder) columnsFrom(table origin, storage *run) []column {
	from := b.frame.scratch.origins.Add(table)
	columns := storage.take(len(table.columns))
	for i := range columns {
		c, stored := &columns[i], &table.columns[i]
		c.name, c.typ = stored.Name, stored.Type
		c.qualifier, c.id = &from.qualifier, b.newID()
		if table.target != nil {
			c.origin, c.position = from, int32(i)
		}
	}
	return columns
}

// fresh returns a copy of a relation's columns under a name, as distinct from the originals.
func (b Binder) fresh(r *relation, qualifier path.Name) *relation {
	copied := b.frame.scratch.relations.Add(relation{columns: b.frame.scratch.visible.clone(r.columns), failed: r.failed})
	if r.hasUnknown() {
		copied.unknown = []path.Name{qualifier}
	}
	// Copies of one column must stay one column.
	w := b.frame.work
	first, last := w.lastID, int32(0)
	for _, c := range r.columns {
		first, last = min(first, c.id), max(last, c.id)
	}
	shift := w.lastID + 1 - first
	var ids map[int32]int32
	// Shifting is quick, but would use up the ids if these lie far apart.
	if int(last-first) > 4*len(r.columns)+64 {
		ids = make(map[int32]int32, len(r.columns))
	}
	for i := range copied.columns {
		c := &copied.columns[i]
		c.qualifier = &qualifier
		if ids == nil {
			c.id += shift
			w.lastID = max(w.lastID, c.id)
			continue
		}
		if ids[c.id] == 0 {
			ids[c.id] = b.newID()
		}
		c.id = ids[c.id]
	}
	return copied
}

// match is the outcome of seeking a name among columns.
type match struct {
	column *column
	// fields are the parts of the name that follow the column's.
	fields path.Name
	// rivals lists the different columns that match, if there is more than one.
	rivals []*column
}

// find seeks a name: table.column before column.field, and visible columns before hidden ones.
func (r *relation) find(name path.Name, c *state.Settings) match {
	if m := r.findVisible(name, c); m.column != nil || len(r.hidden) == 0 {
		return m
	}
	for split := len(name) - 1; split >= 0; split-- {
		var m match
		for i := range r.hidden {
			hidden := &r.hidden[i]
			if c.Same(hidden.name, name[split]) && r.reaches(hidden, split > 0) {
				m.consider(hidden, name, split, c)
			}
		}
		if m.column != nil {
			return m
		}
	}
	return match{}
}

// reaches reports whether a hidden column is surely what its name means, with or without a qualifier.
func (r *relation) reaches(hidden *column, qualified bool) bool {
	if qualified {
		return !r.hasUnknown() || hidden.qualifier != &anyQualifier
	}
	// An unknown column of the same name would come first, but for a time window, which has no qualifier.
	return !hidden.qualifiedOnly && (!r.hasUnknown() || hidden.qualifier == nil)
}

func (r *relation) findVisible(name path.Name, c *state.Settings) (m match) {
	r.buildIndex()
	for split := len(name) - 1; split >= 0 && m.column == nil; split-- {
		part := name[split]
		if r.index != nil {
			for _, i := range r.index[strings.ToLower(part)] {
				if c.Same(r.columns[i].name, part) {
					m.consider(&r.columns[i], name, split, c)
				}
			}
			continue
		}
		for i := range r.columns {
			if candidate := &r.columns[i]; mayBeSame(candidate.name, part) && c.Same(candidate.name, part) {
				m.consider(candidate, name, split, c)
			}
		}
	}
	return m
}

// mayBeSame quickly rules out most pairs of different names. Columns of one
// table often share a prefix, so it looks at the end.
func mayBeSame(a, b string) bool {
	const caseBit = 'a' - 'A'
	last := len(a) - 1
	return len(a) == len(b) && (last < 0 || a[last]|caseBit == b[last]|caseBit || a[last] >= utf8.RuneSelf)
}

func (r *relation) buildIndex() {
	const wide, often = 256, 16
	r.searches++
	if r.index != nil || len(r.columns) < wide || r.searches < often {
		return
	}
	r.index = make(map[string][]int32, len(r.columns))
	for i, c := range r.columns {
		key := strings.ToLower(c.name)
		r.index[key] = append(r.index[key], int32(i))
	}
}

// maxRivals bounds the list in an error about an ambiguous name.
const maxRivals = 10

func (m *match) consider(candidate *column, name path.Name, split int, c *state.Settings) {
	switch {
	case split > 0 && !candidate.answersTo(name[:split], c):
	case m.column == nil:
		m.column, m.fields = candidate, name[split+1:]
	case m.column.id == candidate.id || len(m.rivals) == maxRivals:
	case m.rivals == nil:
		m.rivals = []*column{m.column, candidate}
	default:
		m.rivals = append(m.rivals, candidate)
	}
}

func (col *column) answersTo(qualifier path.Name, c *state.Settings) bool {
	return col.qualifier == &anyQualifier || col.qualifier != nil && hasSuffix(*col.qualifier, qualifier, c)
}

// relationName returns what the statement calls the column's relation, or nil.
func (col *column) relationName() path.Name {
	if col.qualifier == nil || col.qualifier == &unnamedSubquery {
		return nil
	}
	return *col.qualifier
}

func (col *column) fullName() path.Name { return col.relationName().Child(col.name) }

func (col *column) declared() ast.Span {
	if col.decl == nil {
		return ast.Span{}
	}
	return *col.decl
}

func hasSuffix(name, suffix path.Name, c *state.Settings) bool {
	return len(suffix) <= len(name) && slices.EqualFunc(name[len(name)-len(suffix):], suffix, c.Same)
}

// couldHold reports whether columns that are not known could explain a name.
func (r *relation) couldHold(name path.Name, c *state.Settings) bool {
	if strings.ContainsAny(name.Last(), "( ") {
		// It may be a name that Spark makes up, for an item or for a key of grouping sets.
		if r.grouping != nil && r.grouping.sets || slices.ContainsFunc(r.columns, func(c column) bool { return c.madeUp }) {
			return true
		}
	}
	if !r.hasUnknown() {
		return false
	}
	return r.namesUnknownPart(name, c) || !r.namesKnownPart(name, c)
}

// namesUnknownPart reports whether a name starts with the qualifier of a part whose columns are unknown.
func (r *relation) namesUnknownPart(name path.Name, c *state.Settings) bool {
	return slices.ContainsFunc(r.unknown, func(qualifier path.Name) bool {
		for split := 1; split < len(name); split++ {
			if qualifier == nil || hasSuffix(qualifier, name[:split], c) {
				return true
			}
		}
		return false
	})
}

// namesKnownPart reports whether a name starts with the qualifier of a known column.
func (r *relation) namesKnownPart(name path.Name, c *state.Settings) bool {
	for split := 1; split < len(name); split++ {
		if slices.ContainsFunc(r.columns, func(col column) bool { return col.answersTo(name[:split], c) }) {
			return true
		}
	}
	return false
}

// maxListed bounds the names that an error lists.
const maxListed = 1000

// quoteAll lists names as Spark does in the parameters of an error.
func quoteAll[T any](items []T, name func(T) string) string {
	quoted := make([]string, min(len(items), maxListed))
	for i := range quoted {
		quoted[i] = quote(name(items[i]))
	}
	return strings.Join(quoted, ", ")
}

func quote(name string) string { return path.Name{name}.Quoted() }

func columnName(c column) string { return c.name }

func fieldName(c catalog.Column) string { return c.Name }

func itself(name string) string { return name }

// QuoteColumns lists columns as Spark does in the parameters of an error.
func QuoteColumns(columns []catalog.Column) string { return quoteAll(columns, fieldName) }
