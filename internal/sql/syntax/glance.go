package syntax

import (
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// IsQuery reports whether its tokens alone show that a statement is a query, if it parses at all.
func IsQuery(sql string, o Options) bool {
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
	return b.tokens[0].Type == gen.SELECT || b.tokens[0].Type == gen.WITH
}
