// Package syntax parses Spark SQL into the trees of package ast.
package syntax

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/ast"
	"sqlpath.example/sqlpath.git/internal/fault"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Options are the settings that change what parses.
type Options struct {
	Databricks, EnforceReserved, DoubleQuotedIdentifiers, LegacyIdentifierClause bool
	// MaxNesting limits how deep brackets and blocks go; 0 means 1,000.
	MaxNesting int
}

func pending() *sqlerr.Error {
	return fault.Define("PARSE_SYNTAX_ERROR", "42601", "", "the parser has not landed yet").New(ast.Span{})
}

// Statement parses one statement, which semicolons may follow.
func Statement(sql string, o Options) (ast.Statement, *sqlerr.Error) { return nil, pending() }

// FunctionBody parses what follows RETURN: an expression or else a query.
func FunctionBody(text string, o Options) (ast.Expr, ast.Relation, *sqlerr.Error) {
	return nil, nil, pending()
}

// Name parses a dotted name.
func Name(text string, o Options) (path.Name, *sqlerr.Error) { return nil, pending() }

// PathList parses the list that follows SET PATH =.
func PathList(text string, o Options) ([]path.Element, *sqlerr.Error) { return nil, pending() }

// Type parses a data type, or a list of columns as a struct.
func Type(text string) (*catalog.Type, *sqlerr.Error) { return nil, pending() }

// Markers returns the parameter markers of a statement, in order.
func Markers(sql string, o Options) []ast.Marker { return nil }

// Keywords returns every keyword, in upper case and sorted.
func Keywords() []string { return nil }
