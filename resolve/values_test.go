package resolve_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/resolve"
)

// The rows of a long VALUES are built a batch at a time, and each is still bound.
func TestEveryRowOfALongValuesIsBound(t *testing.T) {
	s, err := resolve.NewSession()
	require.NoError(t, err)
	rows := strings.Repeat("(1, 2), ", 10_000)
	sql := "VALUES " + rows + "(abs(1), 2), " + rows + "3, " + rows + "(1, 2)"
	res, _ := s.Resolve(t.Context(), sql)
	require.Len(t, res.Bindings, 1)
	assert.Equal(t, strings.Index(sql, "abs"), res.Bindings[0].Span.Start)
	require.Len(t, res.Errors, 1)
	assert.Equal(t, "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", res.Errors[0].Condition)
	assert.Equal(t, strings.Index(sql, "3"), res.Errors[0].Span.Start)
}
