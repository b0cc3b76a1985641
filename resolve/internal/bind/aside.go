package bind

import (
	"maps"

	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
)

// Aside returns a binder for the same place in the text, whose findings and
// assignments to locals do not reach b. Call [Binder.Release] on it.
func (b Binder) Aside(loader *lookup.Loader) Binder {
	aside := New(b.Env().State, loader, Options{Brief: true}, b.frame.Source)
	aside.frame.locals, aside.frame.depth = b.Locals().clone(), b.frame.depth
	return aside
}

func (l *Locals) clone() *Locals {
	if l == nil {
		return nil
	}
	cloned := *l
	cloned.Parent, cloned.Variables = l.Parent.clone(), maps.Clone(l.Variables)
	for name, variable := range l.Variables {
		cloned.Variables[name] = new(*variable)
	}
	return &cloned
}
