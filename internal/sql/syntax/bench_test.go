package syntax

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/outside"
)

// tpcDS returns the queries of TPC-DS.
func tpcDS(tb testing.TB) []string {
	data, err := os.ReadFile(outside.Path(tb, "tpc/tpcds.jsonl"))
	require.NoError(tb, err)
	var queries []string
	for line := range strings.Lines(string(data)) {
		var recorded struct{ SQL string }
		require.NoError(tb, json.Unmarshal([]byte(line), &recorded))
		if !strings.HasPrefix(recorded.SQL, "CREATE") && !strings.HasPrefix(recorded.SQL, "USE") && !strings.HasPrefix(recorded.SQL, "SET") {
			queries = append(queries, recorded.SQL)
		}
	}
	return queries
}

func BenchmarkTPCDS(b *testing.B) {
	queries := tpcDS(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := Statement(queries[i%len(queries)], Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkTPCDSParallel(b *testing.B) {
	queries := tpcDS(b)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for i := 0; pb.Next(); i++ {
			if _, err := Statement(queries[i%len(queries)], Options{}); err != nil {
				b.Error(err)
			}
		}
	})
}

// BenchmarkColdStart is what the first statement of a process costs.
func BenchmarkColdStart(b *testing.B) {
	for name, sql := range map[string]string{"short": "SELECT abs(a) FROM t", "TPC-DS": tpcDS(b)[0]} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				idle.builders = []*builder{newBuilder(newGrammar())}
				if _, err := Statement(sql, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
