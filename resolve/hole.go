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
	for _, hole := range c.text.PlacedHoles() {
		span, _ := c.span(hole.Span)
		holes = append(holes, Hole{Span: span, Holds: fillingOf(hole, setsOnlyValues)})
	}
	return holes
}

func fillingOf(hole subst.PlacedHole, setsOnlyValues bool) Filling {
	switch {
	case hole.InString, setsOnlyValues:
		return OnlyValue
	case hole.InName:
		return PartOfName
	}
	return AnySQL
}
