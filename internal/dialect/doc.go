// Package dialect holds facts about Apache Spark: its builtins, its settings and
// the names and types that it gives literals.
//
// The files under data come from a real Spark, by `go generate`, except
// databricks.tsv, which follows that product's public documentation.
package dialect

//go:generate extract/run
