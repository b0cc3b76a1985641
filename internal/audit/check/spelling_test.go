package check

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"sqlpath.example/sqlpath.git/internal/spelling"
)

func oneSlipApart(name, known string) bool {
	return spelling.Index([]string{known}).Within(name, 1) != nil && isSlip(name, known)
}

func TestOneSlipApart(t *testing.T) {
	for _, slip := range []string{"order", "rders", "orrders", "ordres", "roders", "ordars"} {
		assert.True(t, oneSlipApart(slip, "orders"), slip)
	}
	for _, other := range []string{"orders", "orders2", "ordera_", "odrres", "borders_", ""} {
		assert.False(t, oneSlipApart(other, "orders"), other)
	}
	assert.False(t, oneSlipApart("sales_2025", "sales_2026"))
}
