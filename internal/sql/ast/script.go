package ast

// Block is BEGIN ... END.
type Block struct {
	Stmt
	Label Ident
	Body  []Statement
}

// Control is IF, CASE, WHILE, REPEAT or LOOP, or a DECLARE HANDLER with its
// statement. Its Wording says which, and so how Tests and Branches pair.
type Control struct {
	Stmt
	Label    Ident
	Tests    []Expr
	Branches [][]Statement
	// Loop says that the branches can run more than once.
	Loop bool
	// HasElse says that one of the branches always runs, and Continues that a handler is not an EXIT one.
	HasElse, Continues bool
	// Handles lists what a handler catches, in upper case: "SQLEXCEPTION",
	// "NOT FOUND", the name of a condition, or "SQLSTATE 42P01".
	Handles []string
}

// For is FOR [row AS] query DO body END FOR.
type For struct {
	Stmt
	Label, Row Ident
	Query      Relation
	Body       []Statement
}

// DeclareCursor is DECLARE name CURSOR FOR query.
type DeclareCursor struct {
	Stmt
	Name  Ident
	Query Relation
}

// Cursor is OPEN with its USING list, FETCH with its INTO list, or CLOSE.
type Cursor struct {
	Stmt
	Name  Name
	Using []Item
	Into  []Name
}
