package diff

import (
	"cmp"
	"slices"
)

// Verdict is what a diff comes to.
type Verdict string

// The verdicts.
const (
	Safe    Verdict = "safe"
	InDoubt Verdict = "uncertain"
	Unsafe  Verdict = "unsafe"
)

// conclude gives the verdict. Safe has to be earned: no change that harms, and no doubt left.
func (s *Summary) conclude(options Options) {
	slices.SortStableFunc(s.Groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(b.When, a.When), slices.Index(Effects, a.Effect)-slices.Index(Effects, b.Effect), b.References-a.References)
	})
	slices.SortStableFunc(s.Doubts, func(a, b *Doubts) int { return b.Count - a.Count })
	strictly := options.Strict && !s.AllChecked()
	switch {
	case slices.ContainsFunc(s.Groups, (*Group).harms):
		s.Verdict = Unsafe
	case len(s.Doubts) == 0 && !strictly && s.Failure() == nil:
		s.Verdict, s.Passed = Safe, true
	default:
		s.Verdict, s.Passed = InDoubt, options.AllowUncertain && !strictly && s.Failure() == nil
	}
}

// harms is true of any effect that is not known to be harmless, so that a new one fails the verdict.
func (g *Group) harms() bool { return g.Effect != Mended && g.Effect != Uncertain && g.Effect != Noted }
