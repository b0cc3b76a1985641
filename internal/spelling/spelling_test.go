package spelling

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNearest(t *testing.T) {
	names := Index([]string{"orders", "Order", "borders", "größe", "id"})
	for name, want := range map[string]string{
		"ordres": "orders", "ORDERS": "orders", "orders": "Order", "boarders": "borders", "GRÖE": "größe", "di": "id",
		"invoices": "", "\xff\xc3": "id", strings.Repeat("x", MaxName+1): "",
	} {
		assert.Equal(t, want, names.Nearest(name, 2), name)
	}
}

func TestJoinedAndNarrowed(t *testing.T) {
	names := slices.Concat(Index([]string{"ad", "aa", "ab"}).Only(func(name string) bool { return name != "aa" }), Index([]string{"ac", "ab"}))
	assert.Equal(t, []string{"ab", "ac", "ad"}, names.Within("a", 1))
	assert.Equal(t, []string{"ab", "ac"}, names.First(2))
}

// distance is the definition, with no thought for cost.
func distance(a, b []rune) int {
	if len(a) == 0 || len(b) == 0 {
		return len(a) + len(b)
	}
	if a[0] == b[0] {
		return distance(a[1:], b[1:])
	}
	least := min(distance(a[1:], b), distance(a, b[1:]), distance(a[1:], b[1:]))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		least = min(least, distance(a[2:], b[2:]))
	}
	return least + 1
}

func TestWithinFindsWhatComparingEachNameDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	made := make([]string, 150)
	for i := range made {
		for range random.IntN(6) {
			made[i] += string([]rune("abAéè")[random.IntN(5)])
		}
	}
	names := Index(made[:100])
	sorted := slices.Compact(slices.Sorted(slices.Values(made[:100])))
	for i, name := range made {
		var want []string
		for _, other := range sorted {
			if distance([]rune(strings.ToLower(name)), []rune(strings.ToLower(other))) <= i%3 {
				want = append(want, other)
			}
		}
		require.Equal(t, want, names.Within(name, i%3), "%s within %d", name, i%3)
	}
}
