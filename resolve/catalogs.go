package resolve

import "sqlpath.example/sqlpath.git/catalog"

// WithCatalogManager lets SQL open catalogs: it allows CREATE, ALTER and DROP
// CATALOG, and makes SET spark.sql.catalog.NAME open a new one. Whoever writes
// the SQL can then make the program connect to any address, and send its
// environment variables there. [Review] mode ignores the manager.
//
// Without a manager those statements fail in [Replay] mode, and in the other
// modes declare a catalog whose names are unchecked.
func WithCatalogManager(m catalog.Manager) Option {
	return func(s *setup) error {
		s.state.Manager = m
		return nil
	}
}

// Untrusted keeps one statement from the catalog manager, because someone else
// wrote it. It only declares catalogs, whose names are unchecked, and stores nothing.
func Untrusted() ResolveOption { return func(c *call) { c.Untrusted = true } }
