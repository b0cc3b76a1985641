package syntax

import (
	"fmt"
	"reflect"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
)

// dump writes a tree on one line, leaving out spans, empty fields and the wording of statements.
func dump(tree any) string { return dumpValue(reflect.ValueOf(tree)) }

func dumpValue(v reflect.Value) string {
	switch node := v.Interface().(type) {
	case *ast.Ref:
		return dump(node.Name)
	case ast.Name:
		if node.Computed != nil {
			return "IDENTIFIER(" + dump(node.Computed) + ")"
		}
		return node.Parts.String()
	case ast.Ident:
		return node.Text
	case *ast.Literal:
		return dumpLiteral(node)
	case *ast.Op:
		return "(" + strings.TrimSpace(strings.TrimSpace(node.Op+" "+node.Modifier)+" "+strings.Trim(dump(node.Args), "[]")) + ")"
	case *ast.Values:
		var rows []ast.Expr
		for _, row := range node.Rows() {
			rows = append(rows, row)
		}
		return "Values{Rows:" + dump(rows) + "}"
	case ast.Item:
		if node.Aliases == nil {
			return dump(node.Expr)
		}
		return dump(node.Expr) + " AS " + dump(node.Aliases)
	case *catalog.Type:
		return node.String()
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return dumpValue(v.Elem())
	case reflect.Slice:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = dumpValue(v.Index(i))
		}
		return "[" + strings.Join(items, " ") + "]"
	case reflect.Struct:
		return v.Type().Name() + "{" + strings.Join(dumpFields(v), " ") + "}"
	}
	return fmt.Sprint(v.Interface())
}

func dumpLiteral(l *ast.Literal) string {
	switch l.Kind {
	case ast.Null:
		return "NULL"
	case ast.String:
		return fmt.Sprintf("%q", l.Value)
	}
	return strings.TrimSpace(strings.Join(l.Words, "_") + " " + l.Value)
}

func dumpFields(v reflect.Value) (fields []string) {
	for field, value := range v.Fields() {
		switch {
		case !field.IsExported(), value.IsZero(), value.Kind() == reflect.Slice && value.Len() == 0,
			field.Type == reflect.TypeFor[ast.Stmt](), field.Type == reflect.TypeFor[ast.Span](), field.Type == reflect.TypeFor[[]ast.Span]():
		case field.Anonymous:
			fields = append(fields, dumpFields(value)...)
		case value.Kind() == reflect.Bool:
			fields = append(fields, field.Name)
		default:
			fields = append(fields, field.Name+":"+dumpValue(value))
		}
	}
	return fields
}

// collect returns every value of type T in a tree.
func collect[T any](tree any) (found []T) {
	var walk func(reflect.Value)
	walk = func(v reflect.Value) {
		if !v.IsValid() || !v.CanInterface() {
			return
		}
		if v.Type() == reflect.TypeFor[T]() {
			found = append(found, v.Interface().(T))
		}
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			walk(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		case reflect.Struct:
			for _, field := range v.Fields() {
				walk(field)
			}
		}
	}
	walk(reflect.ValueOf(tree))
	return found
}
