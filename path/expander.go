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

// Expander turns the text of spark.sql.defaultPath into a Path and remembers
// the last answer. It is safe for concurrent use.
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
// Duplicates are kept. Asking again for the same trimmed text and order costs
// one atomic read and no allocation.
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
	expanded := Shortcuts{Default: e.factory[order], System: e.system}.Expand(elements)
	e.last.Store(&expansion{text: text, order: order, path: expanded})
	return expanded, nil
}
