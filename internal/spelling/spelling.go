// Package spelling finds the names that another is a few edits away from, at a
// cost that hardly depends on how many names there are. An edit adds, drops or
// changes a letter, or swaps two neighbours. Case does not count.
package spelling

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// MaxName is the length in bytes past which nothing is near a name.
const MaxName = 128

// Names is a set of names, ready to be searched. It is immutable, and sets are joined as slices are.
type Names []index

type index struct {
	// words are sorted, so those with a common prefix stand together, as under a node of a trie.
	words []word
	keep  func(name string) bool
}

type word struct{ lower, name string }

// Index returns a set of names.
func Index(names []string) Names {
	words := make([]word, len(names))
	for i, name := range names {
		words[i] = word{strings.ToLower(name), name}
	}
	slices.SortFunc(words, func(a, b word) int { return strings.Compare(a.lower, b.lower) })
	return Names{{words: words, keep: func(string) bool { return true }}}
}

// Only returns the names that keep accepts. It is asked only about those that a search finds.
func (n Names) Only(keep func(name string) bool) Names {
	kept := make(Names, len(n))
	for i, x := range n {
		kept[i] = index{x.words, func(name string) bool { return x.keep(name) && keep(name) }}
	}
	return kept
}

// First returns at most count names, from the start of the alphabet.
func (n Names) First(count int) []string {
	var first []string
	for _, x := range n {
		end := len(first) + count
		for i := 0; i < len(x.words) && len(first) < end; i++ {
			if x.keep(x.words[i].name) {
				first = append(first, x.words[i].name)
			}
		}
	}
	slices.Sort(first)
	first = slices.Compact(first)
	return first[:min(len(first), count)]
}

// WithPrefix returns the names that start with a prefix, sorted. Of more than count it returns the first so many
// and the last, so that what they have in common is what all have.
func (n Names) WithPrefix(prefix string, count int) (found []string) {
	prefix = strings.ToLower(prefix)
	var kept []word
	for _, x := range n {
		start := sort.Search(len(x.words), func(i int) bool { return x.words[i].lower >= prefix })
		words := x.words[start:]
		words = words[:sort.Search(len(words), func(i int) bool { return !strings.HasPrefix(words[i].lower, prefix) })]
		for taken := 0; len(words) > 0 && taken < count; words = words[1:] {
			if x.keep(words[0].name) {
				kept, taken = append(kept, words[0]), taken+1
			}
		}
		for _, last := range slices.Backward(words) {
			if x.keep(last.name) {
				kept = append(kept, last)
				break
			}
		}
	}
	slices.SortFunc(kept, func(a, b word) int { return strings.Compare(a.lower, b.lower) })
	for i, w := range kept {
		if i < count || i == len(kept)-1 {
			found = append(found, w.name)
		}
	}
	return found
}

// Nearest returns the other name that this one is most likely a misspelling of, or "".
func (n Names) Nearest(name string, maxEdits int) string {
	for edits := range maxEdits + 1 {
		for _, near := range n.Within(name, edits) {
			if near != name {
				return near
			}
		}
	}
	return ""
}

// Within returns, sorted, the names that are at most so many edits away.
func (n Names) Within(name string, edits int) []string {
	if len(name) > MaxName {
		return nil
	}
	s := search{sought: []rune(strings.ToLower(name)), edits: edits}
	empty := prefix{costs: make([]int, len(s.sought)+1)}
	for i := range empty.costs {
		empty.costs[i] = i
	}
	for _, x := range n {
		s.keep = x.keep
		s.descend(x.words, empty)
	}
	slices.Sort(s.found)
	return slices.Compact(s.found)
}

type search struct {
	sought []rune
	edits  int
	keep   func(name string) bool
	found  []string
}

// prefix is what some words start with.
type prefix struct {
	bytes int
	last  rune
	// costs[i] is the number of edits from the prefix to sought[:i], and before is the same without its last letter.
	costs, before []int
}

// descend searches the words that share a prefix, and skips each branch that is already too far.
func (s *search) descend(words []word, p prefix) {
	longer := prefix{costs: make([]int, len(p.costs)), before: p.costs}
	for len(words) > 0 {
		letter, size := utf8.DecodeRuneInString(words[0].lower[p.bytes:])
		if size == 0 {
			if p.costs[len(s.sought)] <= s.edits && s.keep(words[0].name) {
				s.found = append(s.found, words[0].name)
			}
			words = words[1:]
			continue
		}
		longer.bytes, longer.last = p.bytes+size, letter
		spelt := words[0].lower[p.bytes:longer.bytes]
		branch := sort.Search(len(words), func(i int) bool { return !strings.HasPrefix(words[i].lower[p.bytes:], spelt) })
		s.extend(p, letter, longer.costs)
		if slices.Min(longer.costs) <= s.edits {
			s.descend(words[:branch], longer)
		}
		words = words[branch:]
	}
}

// extend works out the costs of a prefix with one more letter.
func (s *search) extend(p prefix, letter rune, costs []int) {
	costs[0] = p.costs[0] + 1
	for i, wanted := range s.sought {
		isSwap := i > 0 && p.bytes > 0 && wanted == p.last && s.sought[i-1] == letter
		cost := min(p.costs[i], p.costs[i+1], costs[i]) + 1
		if wanted == letter {
			cost = p.costs[i]
		} else if isSwap {
			cost = min(cost, p.before[i-1]+1)
		}
		costs[i+1] = cost
	}
}
