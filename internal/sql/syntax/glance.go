package syntax

import (
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// IsQuery reports whether its tokens alone show that a statement is a query, if it parses at all.
func IsQuery(sql string, o Options) bool {
	if !startsQuery(scan.First(sql)) {
		return false // It will be parsed, and is not scanned twice.
	}
	b := acquire(sql, o)
	defer b.release(new(*sqlerr.Error))
	b.scan()
	for _, token := range b.tokens {
		switch token.Type {
		case gen.INSERT, gen.MERGE, gen.UPDATE, gen.DELETE:
			return false
		default:
		}
	}
	return startsQuery(b.tokens[0].Type)
}

func startsQuery(t descent.TokenType) bool { return t == gen.SELECT || t == gen.WITH }
