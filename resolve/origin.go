package resolve

import (
	"sqlpath.example/sqlpath.git/resolve/internal/model"
	"sqlpath.example/sqlpath.git/resolve/internal/subst"
)

// PathOrigin says where a path came from: its Source, whether the feature is Off,
// and what is not in force: an UnusedDefault, or an UnusedSetPath.
type PathOrigin = model.PathOrigin

// PathSource is what gives a session its path.
type PathSource = model.PathSource

// The sources of a path, each of which overrides those after it.
const (
	FromSetPath     = model.FromSetPath     // SET PATH
	FromDefaultPath = model.FromDefaultPath // spark.sql.defaultPath
	FromFactory     = model.FromFactory     // neither, or the feature is off
)

// PathOrigin returns where [Session.Path] comes from.
func (s *Session) PathOrigin() PathOrigin { return restoredOrigin(s.state.Load().PathOrigin()) }

func restoredOrigin(origin PathOrigin) PathOrigin {
	origin.UnusedDefault = subst.Restore(origin.UnusedDefault)
	return origin
}
