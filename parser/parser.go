// Package parser splits SQL scripts into statements, and parses names and path lists.
package parser

import (
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Split returns the statements of a script, without their semicolons and leading comments.
func Split(script string) []sqlerr.Span { return nil }

// Complete reports whether a script ends with a finished statement and its semicolon.
func Complete(script string) bool { return false }

// ParseName parses a dotted name.
func ParseName(text string) (path.Name, error) { return nil, nil }

// ParsePath parses a path list.
func ParsePath(text string) ([]path.Element, error) { return nil, nil }
