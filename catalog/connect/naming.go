package connect

import (
	"context"

	"sqlpath.example/sqlpath.git/internal/remote/naming"
)

// Naming implements [naming.Source].
func (l *live) Naming(ctx context.Context) (naming.Rules, error) { return l.source.Naming(ctx) }

// Naming implements [naming.Source].
func (a assembled) Naming(ctx context.Context) (naming.Rules, error) {
	return naming.Of(ctx, a.Catalog)
}

// Naming implements [naming.Source].
func (r *reopening) Naming(ctx context.Context) (naming.Rules, error) {
	source, err := r.acquire()
	if err != nil {
		return naming.Rules{}, err
	}
	defer source.calls.Done()
	return naming.Of(ctx, source.Source)
}
