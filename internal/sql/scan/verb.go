package scan

import (
	"slices"
	"strings"
)

// passiveVerbs open the statements that only use names.
var passiveVerbs = []string{
	"SELECT", "WITH", "FROM", "VALUES", "TABLE", "(", "INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "COPY", "LOAD", "CALL",
	"EXPLAIN", "DESC", "DESCRIBE", "SHOW", "LIST", "GRANT", "DENY", "REVOKE", "COMMENT",
	"ANALYZE", "REFRESH", "UNCACHE", "MSCK", "REPAIR", "OPTIMIZE", "VACUUM",
}

// IsPassive reports whether a statement's first word shows that it changes neither which
// objects there are nor how names are searched for. The rest need not even parse.
func IsPassive(text string) bool {
	for class, span := range Lexemes(text) {
		if class != Comment {
			return slices.ContainsFunc(passiveVerbs, func(verb string) bool { return strings.EqualFold(verb, text[span.Start:span.End]) })
		}
	}
	return true
}
