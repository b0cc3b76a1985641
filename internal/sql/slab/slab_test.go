package slab

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatIsTakenIsZeroAndSharedWithNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var s Slab[int]
	for range 50 {
		taken := make([][]int, random.IntN(100))
		for i := range taken {
			count := random.IntN(1 << random.IntN(8))
			values := s.Take(count)
			require.True(t, slices.Equal(make([]int, count), values))
			require.Equal(t, count, cap(values))
			copy(values, slices.Repeat([]int{i + 1}, count))
			taken[i] = values
		}
		for i, values := range taken {
			require.True(t, slices.Equal(slices.Repeat([]int{i + 1}, len(values)), values))
		}
		s.Reset()
	}
}

func TestResetKeepsEnoughForTheSameAgain(t *testing.T) {
	var s Slab[int]
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		for i := range 1000 {
			s.Add(i)
		}
		s.Reset()
	}))
}

func TestResetLetsGoOfALargeBlock(t *testing.T) {
	var s Slab[int]
	s.Take(100 * maxKept)
	s.Reset()
	assert.LessOrEqual(t, cap(s.block), maxKept)
}
