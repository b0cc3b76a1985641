package exec

import (
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// openFromSettings opens a catalog that SET declares, key by key, once its
// settings make sense. One that the session began with is never redirected.
func (x executor) openFromSettings(key string) {
	name, _, isCatalog := catalogconf.Split(key)
	store := x.State.Store(name)
	if !isCatalog || store == nil {
		return
	}
	d := x.State.Configured(name)
	isUntouched := store.Definition == nil && store.Added == 0
	comesFromSettings := store.Unknown || store.FollowsSettings
	if !isUntouched || !comesFromSettings || !x.reopens(d) {
		return
	}
	reopened := state.UnknownStore(name)
	if source, err := x.State.Manager.Open(x.loader.Context, d); err == nil {
		reopened = state.NewStore(name, source)
		reopened.FollowsSettings = true
	}
	x.change(func(s *state.State) { s.SetStore(reopened) })
}
