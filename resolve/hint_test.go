package resolve_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

func hintFor(t *testing.T, s *resolve.Session, table string) string {
	t.Helper()
	_, err := s.Resolve(t.Context(), "SELECT * FROM "+table)
	fault, ok := errors.AsType[*resolve.Error](err)
	require.True(t, ok, "%s: %v", table, err)
	return fault.Hint
}

func TestEveryTableIsSuggestedAsSoonAsItIsMade(t *testing.T) {
	s := newSession(t)
	for made := range 40 {
		mustExec(t, s, fmt.Sprintf("CREATE TABLE orders_%d (a INT)", made))
		for i := range made + 1 {
			require.Equal(t, fmt.Sprintf("did you mean orders_%d?", i), hintFor(t, s, fmt.Sprint("ordres_", i)))
		}
	}
}

func TestSuggestionsAreEachSessionsOwn(t *testing.T) {
	stored := catalog.NewMemory(catalog.Traits{}, &catalog.Object{Kind: catalog.Table, Name: path.Name{"default", "invoices"}})
	s := newSession(t, resolve.WithCatalog("spark_catalog", stored))
	mustExec(t, s, "CREATE TABLE orders (a INT)")
	changed := s.Clone()
	for _, sql := range []string{"DROP TABLE orders", "DROP TABLE invoices", "CREATE TABLE payments (a INT)"} {
		mustExec(t, changed, sql)
	}
	hints := func(s *resolve.Session) []string {
		return []string{hintFor(t, s, "order"), hintFor(t, s, "invoice"), hintFor(t, s, "payment")}
	}
	assert.Equal(t, []string{"", "", "did you mean payments?"}, hints(changed))
	assert.Equal(t, []string{"did you mean orders?", "did you mean invoices?", ""}, hints(s))
}
