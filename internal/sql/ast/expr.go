package ast

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
)

// Expr is an expression. Parentheses leave no node.
type Expr interface {
	Node
	expr()
}

// LiteralKind tells literals apart.
type LiteralKind uint8

// The kinds of literals.
const (
	Null     LiteralKind = iota
	Boolean              // Value is "true" or "false"
	Number               // Value is as written, with any minus sign and suffix
	String               // Value is decoded, and adjacent strings are joined
	Typed                // DATE '...' or X'...': Words[0] is the type in upper case, Value the decoded string
	Interval             // Words are what follows INTERVAL, see Literal
)

// Literal is a constant.
type Literal struct {
	Span
	Kind  LiteralKind
	Value string
	// Words of an interval are its values, decoded and with their signs, and
	// its units and TO in upper case: {"-1", "DAY", "2", "HOURS"},
	// {"1-2", "YEAR", "TO", "MONTH"}, or {"1 day"} for INTERVAL '1 day'.
	Words []string
}

// Ref is a name in an expression: a column, field, alias, parameter or
// variable, or a keyword such as current_date, CURRENT_PATH or DEFAULT.
type Ref struct{ Name }

// Star is * or qualifier.*, in a select list or among arguments.
type Star struct {
	Span
	Qualifier *Name
	Except    []Name
}

// Call is a function call that is looked up by name. x BETWEEN a AND b is a
// call of "between", and extract(f FROM x) one of "extract" with f as a string.
type Call struct {
	Span
	Name Name
	Args []Expr
	// Syntax says that Name is a keyword of special syntax, which cannot be qualified.
	Syntax   bool
	Distinct bool
	// IgnoreNulls and RespectNulls are both false for the function's own default.
	IgnoreNulls, RespectNulls bool
	WithinGroup               []SortKey
	Filter                    Expr
	Over                      *Window
}

// Window is the part after OVER or in a WINDOW clause.
type Window struct {
	Span
	// Name refers to a named window; the rest is then empty.
	Name      Ident
	Partition []Expr
	Order     []SortKey
	// Frame holds the bounds after ROWS, or after RANGE if Range is set.
	Frame []FrameBound
	Range bool
}

// Exprs returns the partition keys, the sort keys and the offsets of the frame.
func (w *Window) Exprs() []Expr {
	exprs := slices.Concat(w.Partition, SortExprs(w.Order))
	for _, bound := range w.Frame {
		if bound.Offset != nil {
			exprs = append(exprs, bound.Offset)
		}
	}
	return exprs
}

// FrameBound is CURRENT ROW, or else Offset PRECEDING or FOLLOWING. Offset is nil for UNBOUNDED.
type FrameBound struct {
	Offset               Expr
	Preceding, Following bool
}

// SortKey is one key of an order. NullsLast is settled even where it is not written.
type SortKey struct {
	Expr                  Expr
	Descending, NullsLast bool
}

// SortExprs returns the expressions of sort keys.
func SortExprs(keys []SortKey) (exprs []Expr) {
	for _, key := range keys {
		exprs = append(exprs, key.Expr)
	}
	return exprs
}

// Op is an operator or any other syntax that is never looked up (rule F12).
// Op is the operator or keyword in upper case: "+", "||", "NOT", "IN", "LIKE",
// "IS NULL", "EXISTS", "COLLATE", "TRIM", "FIRST", "LAST", "ANY_VALUE", or ":"
// for a JSON path. The tree follows precedence; AND and OR take any number of Args.
type Op struct {
	Span
	Op string
	// Modifier is the ANY or ALL of LIKE, the side of TRIM, IGNORE NULLS, a unit of time or a collation.
	Modifier string
	Args     []Expr
}

// Case is CASE [Operand] WHEN Tests[i] THEN Results[i] ... [ELSE Else] END.
type Case struct {
	Span
	Operand, Else  Expr
	Tests, Results []Expr
}

// Cast is CAST or the :: operator; with Try, it is TRY_CAST or ?::.
type Cast struct {
	Span
	X    Expr
	Type *catalog.Type
	Try  bool
}

// Field is x.name, where x is not itself a plain name.
type Field struct {
	Span
	X    Expr
	Name Ident
}

// Index is x[index].
type Index struct {
	Span
	X, Index Expr
}

// Struct is struct(...) or a row constructor of two or more items.
type Struct struct {
	Span
	Items []Item
}

// Lambda is x -> body or (x, y) -> body.
type Lambda struct {
	Span
	Params []Ident
	Body   Expr
}

// Subquery is a query in an expression.
type Subquery struct {
	Span
	Query Relation
	// Scalar says that it stands for one value, and not for the rows that IN or EXISTS tests.
	Scalar bool
}

// Marker is a parameter marker: :name, or ? if Name is empty.
type Marker struct {
	Span
	Name string
}

// NamedArg is name => value.
type NamedArg struct {
	Span
	Name  Ident
	Value Expr
}

// TableArg is a TABLE argument. Keys are its partition and sort keys.
type TableArg struct {
	Span
	Input        Relation
	Keys         []Expr
	Partitioning Wording
}

// Item is an expression with its alias, or with several, as in explode(m) AS (k, v).
type Item struct {
	Expr    Expr
	Aliases []Ident
}

func (*Literal) expr()  {}
func (*Ref) expr()      {}
func (*Star) expr()     {}
func (*Call) expr()     {}
func (*Op) expr()       {}
func (*Case) expr()     {}
func (*Cast) expr()     {}
func (*Field) expr()    {}
func (*Index) expr()    {}
func (*Struct) expr()   {}
func (*Lambda) expr()   {}
func (*Subquery) expr() {}
func (*Marker) expr()   {}
func (*NamedArg) expr() {}
func (*TableArg) expr() {}
