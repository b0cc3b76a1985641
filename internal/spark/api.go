// Package spark holds facts about Apache Spark: its builtins, its settings and the names it gives literals.
package spark

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/ast"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Builtin is a function that comes with Spark.
type Builtin struct {
	Name                                string
	Scalar, Table, Aggregate, Generator bool
	Listed                              bool
	Schema                              string
	Result                              *catalog.Type
	Columns                             []catalog.Column
}

// BuiltinSet is the builtins of one dialect.
type BuiltinSet struct{}

func (b *Builtin) Accepts(arguments int) bool                   { return true }
func Builtins(databricks bool) *BuiltinSet                      { return &BuiltinSet{} }
func (s *BuiltinSet) Lookup(lowerCaseName string) *Builtin      { return nil }
func (s *BuiltinSet) All() []*Builtin                           { return nil }
func CheckSetting(at ast.Span, key, value string) *sqlerr.Error { return nil }
func IsStatic(key string) bool                                  { return false }
func SettingDefault(key string) (string, bool)                  { return "", false }
func LiteralName(l *ast.Literal) string                         { return l.Value }
func LiteralType(l *ast.Literal) *catalog.Type                  { return nil }
