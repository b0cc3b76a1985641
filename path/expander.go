package path

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
)

// SessionOrder is the place of system.session in the factory path, as set by
// spark.sql.functionResolution.sessionOrder.
type SessionOrder int

// The places of system.session.
const (
	SessionSecond SessionOrder = iota // builtins, session, current schema
	SessionFirst                      // session, builtins, current schema
	SessionLast                       // builtins, current schema, session
)

// Expander turns a list into a Path: that of SET PATH, or the text of spark.sql.defaultPath,
// for which it remembers the last answer. It is safe for concurrent use.
type Expander struct {
	parse   func(string) ([]Element, error)
	system  Path
	factory [3]Path
	last    atomic.Pointer[expansion]
}

type expansion struct {
	text  string
	order SessionOrder
	path  Path
}

// NewExpander returns an Expander that reads lists with parse, such as
// parser.ParsePath, and for which SYSTEM_PATH stands for system.
func NewExpander(parse func(string) ([]Element, error), system Path) *Expander {
	session, current := []Name{{"system", "session"}}, []Name{nil}
	return &Expander{parse: parse, system: system, factory: [3]Path{
		SessionSecond: {slices.Concat(system.entries, session, current)},
		SessionFirst:  {slices.Concat(session, system.entries, current)},
		SessionLast:   {slices.Concat(system.entries, current, session)},
	}}
}

// Expand returns the path that text stands for. Blank text is the factory
// path, and so is DEFAULT_PATH inside the text, which breaks the cycle.
// As in Spark, only SET PATH refuses duplicates. Asking again
// for the same trimmed text and order costs one atomic read and no allocation.
func (e *Expander) Expand(text string, order SessionOrder) (Path, error) {
	text = strings.TrimSpace(text)
	if order < 0 || int(order) >= len(e.factory) {
		return Path{}, errors.New("path: unknown session order")
	}
	if text == "" {
		return e.factory[order], nil
	}
	if last := e.last.Load(); last != nil && last.order == order && last.text == text {
		return last.path, nil
	}
	elements, err := e.parse(text)
	if err != nil {
		return Path{}, err
	}
	if slices.ContainsFunc(elements, func(el Element) bool { return el.Keyword == StoredPath }) {
		return Path{}, errors.New("the keyword PATH has no meaning in a default path; use DEFAULT_PATH")
	}
	var expanded Path
	for _, element := range elements {
		expanded.entries = append(expanded.entries, e.entriesOf(element, e.factory[order], Path{})...)
	}
	e.last.Store(&expansion{text: text, order: order, path: expanded})
	return expanded, nil
}

// entriesOf returns what an element stands for, given the meanings of DEFAULT_PATH and PATH.
func (e *Expander) entriesOf(element Element, byDefault, stored Path) []Name {
	switch element.Keyword {
	case DefaultPath:
		return byDefault.entries
	case SystemPath:
		return e.system.entries
	case StoredPath:
		return stored.entries
	case CurrentSchema:
		return []Name{nil}
	}
	return []Name{element.Name}
}

// Assignment is what SET PATH makes of its list.
type Assignment struct {
	_    struct{}
	Path Path
	// Sources holds, for each entry of Path, the index of the element that gave it.
	Sources []int
	// Duplicate is the index of the first entry that repeats an earlier one, which
	// makes the statement fail, or else -1. A name never repeats CURRENT_SCHEMA.
	Duplicate int
}

// Set expands the list of a SET PATH, in which DEFAULT_PATH stands for byDefault.
// PATH stands for stored, which an earlier SET PATH left, or for byDefault if that is nil.
func (e *Expander) Set(elements []Element, byDefault Path, stored *Path, caseSensitive bool) Assignment {
	if stored == nil {
		stored = &byDefault
	}
	var set Assignment
	var used [CurrentSchema + 1]bool
	for i, element := range elements {
		for _, entry := range e.entriesOf(element, byDefault, *stored) {
			set.Path.entries = append(set.Path.entries, entry)
			set.Sources = append(set.Sources, i)
		}
		// A repeated keyword is a duplicate at once, and each could add a whole path.
		if element.Keyword != Named && used[element.Keyword] {
			break
		}
		used[element.Keyword] = true
	}
	set.Duplicate = slices.Index(set.Path.Duplicates(caseSensitive), true)
	return set
}

// Duplicates tells, for each entry, whether it repeats an earlier one.
func (p Path) Duplicates(caseSensitive bool) []bool {
	duplicates := make([]bool, len(p.entries))
	seen := make(map[string]bool, len(p.entries))
	for i, entry := range p.entries {
		key := entry.Quoted()
		if !caseSensitive {
			key = strings.ToLower(key)
		}
		duplicates[i] = seen[key]
		seen[key] = true
	}
	return duplicates
}
