package resolve

import (
	"sqlpath.example/sqlpath.git/resolve/internal/exec"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// Hole is a ${variable} whose value is not known, or is a secret.
type Hole struct {
	_     struct{}
	Span  Span
	Holds Filling
}

// Filling is what a [Hole] can stand for.
type Filling string

// The fillings.
const (
	// OnlyValue is within a string or a setting's value. Where that is then taken for
	// a name or for SQL, a binding says so: it is unchecked, as a [DynamicName].
	OnlyValue Filling = "value"
	// PartOfName is as in ${db}.orders and orders_${env}.
	PartOfName Filling = "name"
	// AnySQL is as in WHERE ${condition}. It can hold names that no binding shows.
	AnySQL Filling = "sql"
)

func (c *converter) holes(out *exec.Outcome) []Hole {
	setsOnlyValues := len(out.Settings) > 0 && !out.MaySetRule && len(out.Bindings) == 0 && !out.Effects.SetsPath
	var holes []Hole
	for _, opening := range c.text.Openings() {
		span, _ := c.span(opening.Span)
		holes = append(holes, Hole{Span: span, Holds: fillingOf(opening, setsOnlyValues)})
	}
	return holes
}

func fillingOf(opening subst.Opening, setsOnlyValues bool) Filling {
	switch {
	case opening.InString, setsOnlyValues:
		return OnlyValue
	case opening.InName:
		return PartOfName
	}
	return AnySQL
}
