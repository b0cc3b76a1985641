package parser

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// keepSecretsWhole joins the pieces of a SET that has a secret, and a semicolon in its value.
// It is an error either way, but alone a piece could not be known for a part of a password.
func keepSecretsWhole(script string, spans []sqlerr.Span) []sqlerr.Span {
	kept := spans[:0]
	for first := 0; first < len(spans); {
		next := first + 1
		for next < len(spans) && isSet(script[spans[first].Start:]) && runsOn(script, spans[next-1], spans[next]) {
			next++
		}
		whole := spans[first]
		whole.End = spans[next-1].End
		if next > first+1 && !secret.FindIn(script[whole.Start:whole.End]).None() {
			kept = append(kept, whole)
		} else {
			kept = append(kept, spans[first:next]...)
		}
		first = next
	}
	return kept
}

func isSet(sql string) bool { return strings.EqualFold(sql[:min(len(sql), len("set "))], "set ") }

// runsOn reports whether a piece follows another with no space, and starts as no statement does.
func runsOn(script string, previous, piece sqlerr.Span) bool {
	sql := script[piece.Start:piece.End]
	if strings.Trim(script[previous.End:piece.Start], ";") != "" || strings.HasPrefix(sql, "${") {
		return false
	}
	_, err := syntax.Statement(sql, syntax.Options{Extensions: syntax.AllExtensions})
	return err != nil && err.Span.Start == 0
}
