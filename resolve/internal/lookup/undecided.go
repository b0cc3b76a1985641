package lookup

import (
	"slices"

	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/model"
)

// choices tries what a stand-in for a schema stands for, and reports whether the address has one.
// Any of them may be the one that is searched, so none ends the walk.
func (w *walk) choices(address Address, namespace path.Name, current bool) bool {
	s := w.env.State
	if address.Store == nil || w.inChoice && !current {
		return false
	}
	entries, catalogs := s.StandsFor(address.Name.Parent().Last()), s.StandsFor(address.Store.Name)
	if entries == nil && catalogs == nil {
		return false
	}
	defer func(outer bool) { w.inChoice = outer }(w.inChoice)
	w.inChoice = true
	for _, entry := range entries {
		if current {
			w.stored(entry, true)
		} else {
			w.entry(entry)
		}
	}
	for i := 0; entries == nil && i < len(catalogs); i++ {
		w.stored(slices.Concat(catalogs[i][:1], namespace), false)
	}
	return true
}

// decide ends a walk that passed candidates which may win. The name has a target only if all of them are one.
func (w *walk) decide() {
	search, rivals := w.result.Search, w.rivals
	if w.ended {
		rivals = append(rivals, w.result)
	}
	w.result = rivals[len(rivals)-1]
	differs := func(r Result) bool { return r.Status != Found || !slices.Equal(r.Target, w.result.Target) }
	if slices.ContainsFunc(rivals, differs) {
		w.result = Result{Status: Unknown, Reason: model.Undecided}
	}
	w.result.Search, w.result.Undecided = search, !w.ended
	w.explain("which candidate wins depends on what has run before")
}
