package cli

import (
	"context"

	"sqlpath.example/sqlpath.git/resolve"
)

// catalogOptions returns the options that give a session its catalogs. They are
// applied after conf, and before the init files.
func (a *app) catalogOptions(_ context.Context, s settings, _ []setting, _ resolve.Mode) ([]resolve.Option, error) {
	if s.snapshot != "" || s.registry != "" {
		return nil, usagef("--snapshot and --registry are not available in this build")
	}
	return nil, nil
}
