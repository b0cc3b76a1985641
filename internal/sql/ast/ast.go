// Package ast is sqlpath's syntax tree. Two statements that mean different things
// never give one tree: what bears on a name, a column or a type has a field, and
// everything else is kept in a [Wording].
//
// Every node is used by pointer and is immutable once parsed. Optional
// children are nil. Identifiers are unquoted and keep their case.
package ast

import (
	"strings"

	"sqlpath.example/sqlpath.git/path"
)

// Hole stands for text that cannot be known, such as an unset ${variable}.
// The scanner takes it as a letter, so it can be all or part of an identifier.
const Hole = "\uFDD0"

// HasHole reports whether any of the text is unknown.
func HasHole(text string) bool {
	return strings.IndexByte(text, Hole[0]) >= 0 && strings.Contains(text, Hole) // The first test is much the quicker.
}

// Span is a range of bytes in the parsed text; End is exclusive.
type Span struct{ Start, End int }

// Pos returns the span, so that every node that embeds one is a Node.
func (s Span) Pos() Span { return s }

// Wording is the text of a construct as written, in pieces, without the parts that are built
// as nodes. It tells apart what no field does, such as storage formats, options and comments.
// Nothing is decided from it: a clause that comes to matter gets a field.
type Wording []string

// Node is any part of the tree.
type Node interface{ Pos() Span }

// Name is a dotted name. IDENTIFIER('literal') is already folded into Parts.
type Name struct {
	Span
	Parts path.Name
	// Computed is the argument of IDENTIFIER(expression); Parts is then nil.
	Computed Expr
	// Quoted says that some part was written in quotes.
	Quoted bool
	// Indirect says that IDENTIFIER(...) wrote all or part of the name.
	Indirect bool
}

// Ident is an identifier of one part. The zero Ident is an absent one.
type Ident struct {
	Span
	Text string
}

// Property is a key and its value, both decoded, as in TBLPROPERTIES or OPTIONS.
type Property struct {
	Key, Value string
}
