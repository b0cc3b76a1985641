package complete_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/complete"
	"sqlpath.example/sqlpath.git/internal/outside"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/resolve"
)

// tpcds returns a session with the tables of TPC-DS, and its queries.
func tpcds(t *testing.T) (session *resolve.Session, queries []string) {
	file, err := os.Open(outside.Path(t, "tpc/tpcds.jsonl"))
	require.NoError(t, err)
	defer file.Close()
	session = sessionAfter(t)
	for lines := json.NewDecoder(file); lines.More(); {
		var recording struct{ SQL string }
		require.NoError(t, lines.Decode(&recording))
		if result, _ := session.Exec(t.Context(), recording.SQL); result.Kind == resolve.Query {
			queries = append(queries, recording.SQL)
		}
	}
	return session, queries
}

func TestTPCDSIsTypedTokenByToken(t *testing.T) {
	t.Parallel()
	session, queries := tpcds(t)
	places, served := 0, 0
	for _, sql := range queries {
		for _, token := range scan.Lexemes(sql) {
			places++
			if len(complete.At(t.Context(), session, sql[:token.End], token.End).Offers) > 0 {
				served++
			}
		}
	}
	t.Logf("something was offered at %d of %d places", served, places)
	assert.Greater(t, served, places/3)
}

func TestTPCDSIsOfferedEachNameThatIsLeftOut(t *testing.T) {
	session, queries := tpcds(t)
	names, found := 0, 0
	for _, sql := range queries {
		result, _ := session.Resolve(t.Context(), sql)
		for _, b := range result.Bindings {
			if b.Kind != resolve.Column && b.Kind != resolve.Table && b.Kind != resolve.CTE || b.Parts == nil {
				continue
			}
			last := b.Parts[len(b.Parts)-1]
			offers := complete.At(t.Context(), session, sql[:last.Start]+sql[last.End:], last.Start).Offers
			names++
			if slices.ContainsFunc(offers, func(o complete.Offer) bool { return strings.EqualFold(o.Text, sql[last.Start:last.End]) }) {
				found++
			} else {
				t.Logf("%s was not offered after %q", b.Ref, sql[max(last.Start-40, 0):last.Start])
			}
		}
	}
	t.Logf("%d of %d names were offered, in %d queries", found, names, len(queries))
	assert.GreaterOrEqual(t, found*100, names*95)
}
