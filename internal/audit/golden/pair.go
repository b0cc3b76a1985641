package golden

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/resolve"
)

// pairing matches what was recorded with what is there now, by ever looser likenesses.
type pairing[T any] struct {
	// was and now hold what is not matched yet.
	was, now []T
	pairs    [][2]T
}

func (p *pairing[T]) isComplete() bool { return len(p.was)+len(p.now) == 0 }

// by matches those that have the same key, in order, wherever accepts takes the two groups.
func by[T any, K comparable](p *pairing[T], key func(T) K, accepts func(was, now []T) bool) {
	was, now := groupBy(p.was, key), groupBy(p.now, key)
	matched := map[K]int{}
	for _, item := range p.now {
		if k := key(item); matched[k] < len(was[k]) && accepts(was[k], now[k]) {
			p.pairs = append(p.pairs, [2]T{was[k][matched[k]], item})
			matched[k]++
		}
	}
	p.was, p.now = withoutFirst(p.was, key, matched), withoutFirst(p.now, key, matched)
}

// withoutFirst drops the first so many items of each key.
func withoutFirst[T any, K comparable](items []T, key func(T) K, counts map[K]int) []T {
	seen := map[K]int{}
	return slices.DeleteFunc(items, func(item T) bool {
		k := key(item)
		seen[k]++
		return seen[k] <= counts[k]
	})
}

func groupBy[T any, K comparable](items []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}

func anyNumber[T any](_, _ []T) bool    { return true }
func asMany[T any](was, now []T) bool   { return len(was) == len(now) }
func onlyOnes[T any](was, now []T) bool { return len(was) == 1 && len(now) == 1 }

// pairBlocks finds each statement again. Those that are written alike are matched in order.
func pairBlocks(was, now []*block) *pairing[*block] {
	p := &pairing[*block]{was: slices.Clone(was), now: slices.Clone(now)}
	by(p, (*block).wording, asMany)
	if p.isComplete() {
		return p
	}
	// A statement that is only repeated, or no longer is, names nothing new.
	wasText, nowText := groupBy(was, (*block).text), groupBy(now, (*block).text)
	p.was = slices.DeleteFunc(p.was, func(b *block) bool { return nowText[b.text()] != nil })
	p.now = slices.DeleteFunc(p.now, func(b *block) bool { return wasText[b.text()] != nil })
	by(p, (*block).outline, anyNumber)
	by(p, func(b *block) string { return b.title }, anyNumber)
	by(p, func(*block) bool { return true }, onlyOnes)
	return p
}

func (b *block) text() string { return format([]*block{b}) }

// wording is the kind of a statement and its own references, as they are written.
func (b *block) wording() string {
	refs := []string{b.title}
	for _, e := range b.entries {
		if e.holder == "" {
			refs = append(refs, e.ref)
		}
	}
	slices.Sort(refs)
	return strings.Join(slices.Compact(refs), " ")
}

// outline is the kind of a statement and the relations that it names, however they are qualified.
func (b *block) outline() string {
	names := []string{b.title}
	for _, e := range b.entries {
		if e.holder == "" && audit.SortOf(e.kind) == resolve.Table {
			names = append(names, e.unqualified().ref)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

// pairEntries finds each reference again. One that is only written otherwise, or once more, is in neither list.
func pairEntries(was, now []entry) *pairing[entry] {
	p := &pairing[entry]{was: slices.Clone(was), now: slices.Clone(now)}
	by(p, entry.site, asMany)
	if p.isComplete() {
		return p
	}
	wasMeant, nowMeant := groupBy(was, entry.sense), groupBy(now, entry.sense)
	p.was = slices.DeleteFunc(p.was, func(e entry) bool { return nowMeant[e.sense()] != nil })
	p.now = slices.DeleteFunc(p.now, func(e entry) bool { return wasMeant[e.sense()] != nil })
	by(p, entry.unqualified, anyNumber)

	// The SQL may name another object in the place of one.
	p.was, p.now = slices.DeleteFunc(p.was, entry.isIncidental), slices.DeleteFunc(p.now, entry.isIncidental)
	by(p, func(e entry) site { return site{holder: e.holder, role: e.role, sort: audit.SortOf(e.kind)} }, onlyOnes)
	return p
}

func (e entry) unqualified() site {
	s := e.site()
	s.ref = lastPart(s.ref)
	return s
}

// sense is the same for two references that are sure to mean the same.
func (e entry) sense() site {
	s := e.unqualified()
	if !strings.HasPrefix(e.meaning, "(") {
		s.ref = ""
	}
	s.ref += arrow + e.meaning
	return s
}

// isIncidental is true of what a view or function may gain or lose in a new definition, and still read the same objects.
func (e entry) isIncidental() bool {
	isOwn := strings.HasPrefix(e.meaning, local) || strings.HasPrefix(e.meaning, "system.builtin.")
	return e.holder != "" && (isOwn || e.kind == resolve.Column)
}
