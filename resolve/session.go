// Package resolve tells which object a name in Spark SQL means, and why.
package resolve

import (
	"context"
	"errors"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
)

// Session is the state that names are resolved in: settings, the path, the
// current schema, catalogs and temporary objects. It is safe for concurrent use.
type Session struct{}

// NewSession returns a session. It does no I/O.
func NewSession(options ...Option) (*Session, error) { return &Session{}, nil }

// Clone returns a session in the same state, at the cost of a pointer copy.
// Later changes to either do not reach the other.
func (s *Session) Clone() *Session { return s }

// With returns a clone with more options applied.
func (s *Session) With(options ...Option) (*Session, error) { return s, nil }

// Exec binds one statement and, unless it fails, applies it to the session.
// The Result is never nil. The error is the Result's first [*Error] if the SQL
// is at fault, a [*CatalogError], or the context's.
func (s *Session) Exec(ctx context.Context, sql string, options ...ResolveOption) (*Result, error) {
	return &Result{SQL: sql}, errors.ErrUnsupported
}

// Resolve is Exec, but changes nothing.
func (s *Session) Resolve(ctx context.Context, sql string, options ...ResolveOption) (*Result, error) {
	return s.Exec(ctx, sql, options...)
}

// Function resolves the name of a scalar function, written as in SQL.
func (s *Session) Function(ctx context.Context, name string, options ...ResolveOption) (Binding, error) {
	return Binding{}, errors.ErrUnsupported
}

// Relation resolves the name of a table or view, written as in SQL.
func (s *Session) Relation(ctx context.Context, name string, options ...ResolveOption) (Binding, error) {
	return Binding{}, errors.ErrUnsupported
}

// Inspect resolves a name as a function, table function, procedure, table or
// view, or variable. The Result's first binding is the name's own, and the
// rest are those of its body.
func (s *Session) Inspect(ctx context.Context, kind Kind, name string, options ...ResolveOption) (*Result, error) {
	return &Result{}, errors.ErrUnsupported
}

// Declare adds a temporary [View] or [Function] that code other than SQL makes.
// References to it are unchecked. A view's name may start with global_temp.
// An empty name stands for any number of objects of any name.
func (s *Session) Declare(kind Kind, name path.Name) {}

// Path returns the entries of the live path, in order.
func (s *Session) Path() []path.Name { return nil }

// CurrentSchema returns the current catalog followed by the current namespace.
func (s *Session) CurrentSchema() path.Name { return nil }

// Conf returns a setting, and whether it is set.
func (s *Session) Conf(key string) (string, bool) { return "", false }

// Catalogs returns the names of the catalogs, sorted.
func (s *Session) Catalogs() []string { return nil }

// Catalog returns a catalog as the session sees it now, DDL included, or nil.
// "system" has the namespaces builtin and session. Outside [Replay], what the
// session cannot know is [catalog.ErrUnknown].
func (s *Session) Catalog(name string) catalog.Catalog { return nil }
