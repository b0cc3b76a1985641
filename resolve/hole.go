package resolve

import "sqlpath.example/sqlpath.git/resolve/internal/subst"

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

func (c *converter) holes(res *Result) []Hole {
	var holes []Hole
	for _, opening := range c.text.Openings() {
		span, _ := c.span(opening.Span)
		holes = append(holes, Hole{Span: span, Holds: fillingOf(opening, res)})
	}
	return holes
}

func fillingOf(opening subst.Opening, res *Result) Filling {
	switch {
	case opening.InString, len(res.Settings) > 0 && len(res.Bindings) == 0 && !res.Effects.SetsPath:
		return OnlyValue
	case opening.InName:
		return PartOfName
	}
	return AnySQL
}
