package resolve_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// warehouse returns a session in which two schemas each have a function tax.
func warehouse(ctx context.Context) *resolve.Session {
	s, err := resolve.NewSession()
	if err != nil {
		log.Fatal(err)
	}
	for _, sql := range []string{
		"CREATE SCHEMA utils",
		"CREATE TABLE orders (id INT, total DOUBLE)",
		"CREATE FUNCTION tax(amount DOUBLE) RETURN amount * 0.2",
		"CREATE FUNCTION utils.tax(amount DOUBLE) RETURN amount * 0.1",
	} {
		if _, err := s.Exec(ctx, sql); err != nil {
			log.Fatal(err)
		}
	}
	return s
}

func ExampleSession_Resolve() {
	ctx := context.Background()
	res, err := warehouse(ctx).Resolve(ctx, "SELECT tax(total) FROM orders")
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range res.Bindings {
		fmt.Println(b.Span.Column, b.Kind, b.Target)
	}
	// Output:
	// 8 function spark_catalog.default.tax
	// 12 column spark_catalog.default.orders.total
	// 24 table spark_catalog.default.orders
}

func ExampleSession_Clone() {
	ctx := context.Background()
	today := warehouse(ctx)
	tomorrow := today.Clone()
	if _, err := tomorrow.Exec(ctx, "SET PATH = spark_catalog.utils, DEFAULT_PATH"); err != nil {
		log.Fatal(err)
	}
	for _, s := range []*resolve.Session{today, tomorrow} {
		b, _ := s.Function(ctx, "tax")
		fmt.Println(b.Target)
	}
	// Output:
	// spark_catalog.default.tax
	// spark_catalog.utils.tax
}

// A gateway lets through only the queries that resolve and run no outside code.
func ExampleResult_gateway() {
	ctx := context.Background()
	prepared := warehouse(ctx)
	for _, sql := range []string{
		"SELECT tax(total) FROM orders",
		"/* SELECT */ DROP SCHEMA utils CASCADE",
		"SELECT java_method('java.util.UUID', 'randomUUID')",
	} {
		res, err := prepared.Resolve(ctx, sql)
		allowed := err == nil && res.Kind == resolve.Query && !res.Effects.RunsOutsideCode
		fmt.Println(res.Kind, allowed)
	}
	// Output:
	// query true
	// drop_schema false
	// query false
}

func ExampleTrace() {
	ctx := context.Background()
	s, err := warehouse(ctx).With(resolve.WithConf("spark.sql.defaultPath", "spark_catalog.utils, DEFAULT_PATH"))
	if err != nil {
		log.Fatal(err)
	}
	b, _ := s.Function(ctx, "tax", resolve.Trace())
	for _, candidate := range b.Search.Candidates {
		fmt.Println(candidate.Outcome, candidate.Name)
	}
	// Output:
	// won spark_catalog.utils.tax
	// missing system.builtin.tax
	// missing system.session.tax
	// shadowed spark_catalog.default.tax
}

func ExampleError() {
	ctx := context.Background()
	_, err := warehouse(ctx).Resolve(ctx, "SELECT totl FROM orders")
	if fault, ok := errors.AsType[*resolve.Error](err); ok {
		fmt.Println(fault.Condition, fault.SQLState, fault.Params["objectName"])
		fmt.Println(fault.Hint)
	}
	// Output:
	// UNRESOLVED_COLUMN.WITH_SUGGESTION 42703 `totl`
	// did you mean total?
}

func ExampleSession_CheckRow() {
	lake := catalog.NewMemory(catalog.Traits{}, &catalog.Object{
		Kind:    catalog.Table,
		Name:    path.Name{"raw", "events"},
		Columns: []catalog.Column{{Name: "id", NotNull: true}, {Name: "note"}},
	})
	s, err := resolve.NewSession(resolve.WithCatalog("lake", lake))
	if err != nil {
		log.Fatal(err)
	}
	check, err := s.CheckRow(context.Background(), "lake.raw.events", []string{"note", "colour"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("unmapped:", check.Unmapped, "missing:", check.Missing)
	// Output: unmapped: [colour] missing: [id]
}
