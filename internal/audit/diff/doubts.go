package diff

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
)

// Doubts are the places that have one cause of uncertainty.
type Doubts struct {
	Cause
	Count int `json:"count"`
	// Places holds the first few.
	Places []Doubt `json:"places"`
}

// Doubt is one such place. It has no file if it is in a flag, or in an object that only a catalog has.
type Doubt struct {
	diag.Place
	Message string `json:"message"`
}

func (s *Summary) doubtsOf(code string) *Doubts {
	i := slices.IndexFunc(s.Doubts, func(d *Doubts) bool { return d.Code == code })
	if i < 0 {
		i, s.Doubts = len(s.Doubts), append(s.Doubts, &Doubts{Cause: causeOf(code)})
	}
	return s.Doubts[i]
}

func (s *Summary) countMissed(d diag.Diagnostic) {
	s.NotCompared++
	s.doubtsOf(d.Code).add(d.Place, d.Message)
}

func (d *Doubts) addChange(c Item) { d.add(c.Place, phrase.OneLine(c.Ref, 80)) }

func (d *Doubts) add(place diag.Place, message string) {
	d.Count++
	if len(d.Places) < placesShown {
		d.Places = append(d.Places, Doubt{place, phrase.Clip(message, 300)})
	}
}
