package sparkmeta

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/budget"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
)

// Type reads the text of a type. It gives nil, so unknown, for one that Spark
// lacks, such as a uniontype, and fails only if the budget runs out.
func Type(b *budget.Budget, text string) (*catalog.Type, error) {
	if err := b.SpendType(text); err != nil || text == "" {
		return nil, err
	}
	parsed, _ := syntax.Type(text, syntax.Options{})
	return parsed, nil
}

// Scalars lists, for each of Spark's types, the names that a server has for it.
type Scalars map[string][]string

// Type returns the type that one of those names means, or nil.
func (s Scalars) Type(name string) *catalog.Type {
	for spark, names := range s {
		if slices.Contains(names, name) {
			return catalog.ScalarType(spark)
		}
	}
	return nil
}
