package syntax

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/internal/sql/poll"
)

func TestEveryStageEndsWithTheContext(t *testing.T) {
	sql := "VALUES " + strings.Repeat("(1, 'a'), ", 200) + "(2, 'b')"
	for stage, name := range []string{"scanning", "parsing", "building"} {
		ctx, cancel := context.WithCancel(t.Context())
		b := acquire(sql, Options{Context: ctx})
		var root node
		stages := []func(){b.scan, func() { root, _ = b.tryParse(gen.SingleStatement) }, func() { b.statement(root.First()) }}
		for _, earlier := range stages[:stage] {
			earlier()
		}
		cancel()
		assert.PanicsWithValue(t, poll.Stopped{Err: context.Canceled}, stages[stage], name)
	}
}
