// Package bind walks a syntax tree, keeps the scopes of columns, aliases and
// CTEs, and asks lookup for every name that is not one of those. It goes on
// past a bad name, and changes no state.
package bind

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// Binder binds one statement, or the statements of one script.
type Binder struct {
	Bindings []Binding
	Warnings []Warning
	// Locals are the variables of the enclosing blocks of a script.
	Locals *Locals
	// Uses lists the temporary objects bound outside the body of any view.
	Uses []Use
	// Written lists the tables that writes were validated against.
	Written []*catalog.Object
	// ColumnFault says that an error could come from a stale schema.
	ColumnFault bool
	// Vague says that part of the text is unknown, so that no list of columns is certain.
	Vague bool
	// Shallow keeps the binder out of the bodies of views and functions.
	Shallow bool

	scratch  *scratch
	targets  strings.Builder
	findings []finding
	step     int
	frame    *frame
	top      frame
	bodies   map[bodyKey]*body
	// keptColumns counts the columns copied to explain faults.
	keptColumns int
	// mentions is non-nil while the body of a new function is surveyed.
	mentions *[]mention
	lastID   int32
	lastNode int
	// stalled marks a subquery that Spark never reaches, since its operator's input failed.
	stalled, inSubquery, inName bool
	// unsurveyed marks the definitions of WITH and WINDOW, which Spark's survey of a new function's calls does not enter.
	unsurveyed bool
}

// frame is the text being bound: the statement, the text of an EXECUTE
// IMMEDIATE, or the body of a view or function.
type frame struct {
	env  lookup.Env
	text string
	// anchor is the place in the statement that leads here; nil for the statement itself.
	anchor *ast.Span
	via    []string
	fixed  string
	noted  map[noted]bool
	// view is the innermost view around the frame, and pathOwner the body whose path holds.
	view, pathOwner  *catalog.Object
	inFunction       bool
	depth, viewDepth int
}

func (f *frame) place(at ast.Span) ast.Span {
	if f.anchor != nil {
		return *f.anchor
	}
	return at
}

// Use is a reference to a temporary object.
type Use struct {
	Key  state.TempKey
	Name path.Name
	Span ast.Span
	// InName says that it only computed a name.
	InName bool
}

// New returns a binder for a statement's text.
func New(s *state.State, loader *lookup.Loader, trace bool, text string) *Binder {
	b := &Binder{top: frame{env: lookup.NewEnv(s, loader, trace), text: text}}
	b.frame = &b.top
	b.scratch = scratches.Get().(*scratch)
	b.Bindings = b.scratch.bindings[:0]
	return b
}

// Env returns the environment of the text being bound.
func (b *Binder) Env() *lookup.Env { return &b.frame.env }

// Text returns part of the text being bound.
func (b *Binder) Text(at ast.Span) string { return b.frame.text[at.Start:at.End] }

// Place returns where in the statement a part of the text being bound is.
func (b *Binder) Place(at ast.Span) ast.Span { return b.frame.place(at) }

// Begin starts a further statement, or a further stage of one, in the given state.
func (b *Binder) Begin(s *state.State) {
	env := &b.frame.env
	if env.State != s {
		*env = lookup.NewEnv(s, env.Loader, env.Trace)
		b.bodies = nil
	}
	b.Uses = nil
	b.step++
}

// Within runs bind on other text, which the statement executes from a string at a place.
func (b *Binder) Within(text string, at ast.Span, bind func()) {
	outer, locals := b.frame, b.Locals
	at = outer.place(at)
	b.frame = &frame{
		env: outer.env, text: text, anchor: &at, noted: map[noted]bool{}, depth: outer.depth + 1,
		fixed: "it is inside the text of EXECUTE IMMEDIATE",
	}
	b.Locals = nil
	if b.fits(at) {
		bind()
	}
	b.frame, b.Locals = outer, locals
}

func (b *Binder) settings() *state.Settings { return b.frame.env.Settings }

func (b *Binder) newID() int32 {
	b.lastID++
	return b.lastID
}

func (b *Binder) use(key state.TempKey, name path.Name, at ast.Span) {
	if b.frame.view == nil {
		b.Uses = append(b.Uses, Use{Key: key, Name: name, Span: b.frame.place(at), InName: b.inName})
	}
}

// Output is the result of a query.
type Output struct {
	// Columns is nil if they cannot all be known.
	Columns []catalog.Column
	// MadeUp says that Spark makes some name up from an expression's text.
	MadeUp bool
	// Row holds the values of a query that reads no table; otherwise it is nil.
	Row []Value
}

// Names returns the names of the columns, or nil.
func (o Output) Names() []string {
	if o.Columns == nil {
		return nil
	}
	names := make([]string, len(o.Columns))
	for i, c := range o.Columns {
		names[i] = c.Name
	}
	return names
}

// Query binds a query.
func (b *Binder) Query(query ast.Relation) Output { return b.relation(query, level{}).output() }

func (r *relation) output() Output {
	out := Output{Row: r.row, MadeUp: slices.ContainsFunc(r.columns, func(c column) bool { return c.madeUp })}
	if !r.isOpen() {
		out.Columns = make([]catalog.Column, len(r.columns))
		for i, c := range r.columns {
			out.Columns[i] = catalog.Column{Name: c.name, Type: c.typ}
		}
	}
	return out
}

// Value is what is known of an expression.
type Value struct {
	Type *catalog.Type
	state.Constant
}

// Expr binds an expression that sees no columns.
func (b *Binder) Expr(e ast.Expr) Value {
	return b.expr(e, &scope{input: &relation{}}).Value
}

// Unresolved reports a column that a table lacks.
func (b *Binder) Unresolved(ref *ast.Name, columns []catalog.Column) {
	b.unresolved(ref, ref.Parts, b.relationOf(nil, "", columns))
}

// ExprsOver binds expressions that see the given columns, which are unknown if nil.
func (b *Binder) ExprsOver(table path.Name, columns []catalog.Column, exprs ...ast.Expr) {
	s := &scope{input: b.relationOf(table, "", columns)}
	b.exprs(exprs, s)
}
