package wire

import (
	"cmp"
	"fmt"
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

// Classes are the names of the values of [catalog.Class].
var Classes = []string{"namespaces", "relations", "functions", "procedures"}

// cases are the names of the values of [catalog.Case].
var cases = []string{"exact", "lower", "ignore"}

// Traits are [catalog.Traits].
type Traits struct {
	Views            bool      `json:"views,omitempty"`
	Functions        bool      `json:"functions,omitempty"`
	TableFunctions   bool      `json:"table_functions,omitempty"`
	Procedures       bool      `json:"procedures,omitempty"`
	Depth            int       `json:"depth,omitempty"`
	Case             string    `json:"case,omitempty"`
	DefaultNamespace path.Name `json:"default_namespace,omitempty"`
}

// FromTraits returns the JSON form of traits.
func FromTraits(t catalog.Traits) Traits {
	return Traits{t.Views, t.Functions, t.TableFunctions, t.Procedures, t.Depth, cases[t.Case], t.DefaultNamespace}
}

// Traits returns the traits that w stands for.
func (w Traits) Traits() (catalog.Traits, error) {
	rule := slices.Index(cases, cmp.Or(w.Case, cases[catalog.ExactCase]))
	if rule < 0 {
		return catalog.Traits{}, fmt.Errorf("the case rule %q is not one of %v", w.Case, cases)
	}
	return catalog.Traits{
		Views: w.Views, Functions: w.Functions, TableFunctions: w.TableFunctions, Procedures: w.Procedures,
		Depth: max(w.Depth, 0), Case: catalog.Case(rule), DefaultNamespace: w.DefaultNamespace,
	}, nil
}
