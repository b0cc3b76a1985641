package web

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"time"

	"sqlpath.example/sqlpath.git/internal/remote/budget"
)

const (
	maxPages       = 10_000
	maxItems       = 2_000_000
	maxListingTime = 5 * time.Minute
)

// Pages gathers a listing. It calls page with "" and then with each token that
// page returns, until that is empty, and fails on a listing that never ends.
// All the pages draw on one budget of memory.
func Pages[T any](ctx context.Context, page func(ctx context.Context, token string) (items []T, next string, err error)) ([]T, error) {
	var all []T
	ctx = budget.Shared(ctx)
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	for token, start := "", time.Now(); ; {
		items, next, err := page(ctx, token)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		hash := maphash.String(seed, next)
		switch {
		case next == "":
			return all, nil
		case seen[hash]:
			return nil, errors.New("the listing never ends: the server repeated a page token")
		case len(seen) >= maxPages || len(all) > maxItems || time.Since(start) > maxListingTime:
			return nil, fmt.Errorf("the listing never ends: still a page token after %d pages and %d items", len(seen)+1, len(all))
		}
		seen[hash], token = true, next
	}
}
