package resolve_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"sqlpath.example/sqlpath.git/internal/outside"
	"sqlpath.example/sqlpath.git/resolve"
)

// BenchmarkTPCDS parses and resolves one query for each operation, going round the 102 of them.
func BenchmarkTPCDS(b *testing.B) {
	file := outside.Path(b, "tpc/tpcds.jsonl")
	s := newSession(b)
	var queries []string
	for _, c := range readRecordings(b, file) {
		if mustExec(b, s, c.SQL); c.Columns != nil {
			queries = append(queries, c.SQL)
		}
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := s.Resolve(b.Context(), queries[i%len(queries)]); err != nil {
			b.Fatal(err)
		}
	}
}

func benchmarkFunction(b *testing.B, s *resolve.Session, name string) {
	b.ReportAllocs()
	for ctx := b.Context(); b.Loop(); {
		if _, err := s.Function(ctx, name); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkFunction(b *testing.B) {
	s := newSession(b)
	mustExec(b, s, "CREATE FUNCTION tax(x INT) RETURN x")
	b.Run("builtin", func(b *testing.B) { benchmarkFunction(b, s, "abs") })
	b.Run("builtin beside a writer", func(b *testing.B) {
		ctx, stop := context.WithCancel(b.Context())
		var wg sync.WaitGroup
		wg.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				_, _ = s.Exec(ctx, fmt.Sprint("SET counter=", i))
			}
		})
		benchmarkFunction(b, s, "abs")
		stop()
		wg.Wait()
	})
	b.Run("stored", func(b *testing.B) { benchmarkFunction(b, s, "tax") })
}
