package resolve_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABindingHasItsOwnError(t *testing.T) {
	s := shop(t)
	execAll(t, s,
		"CREATE VIEW shop.both AS SELECT shop.twice(id) AS a, abs(total) AS b FROM shop.orders",
		"CREATE OR REPLACE FUNCTION shop.twice(n INT, m INT) RETURN n * m",
		"ALTER TABLE shop.orders DROP COLUMN total",
	)
	res, _ := s.Resolve(t.Context(), "SELECT abs(1), nope(1), (SELECT max(a) FROM shop.both)")
	raised := map[string]string{}
	for _, b := range res.Bindings {
		if b.Error != nil && b.Ref != "shop.both" {
			assert.Contains(t, res.Errors, b.Error)
			raised[b.Ref] = b.Error.Condition
		}
	}
	assert.Equal(t, map[string]string{
		"nope": "UNRESOLVED_ROUTINE", "shop.twice": "WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "total": "UNRESOLVED_COLUMN.WITH_SUGGESTION",
	}, raised)
}
