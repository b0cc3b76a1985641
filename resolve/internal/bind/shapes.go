package bind

import (
	"strconv"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/syntax"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
)

// Types are tracked only as far as names need: the shapes of structs, arrays
// and maps. A nil type is unknown, and any field name fits it.

func isType(t *catalog.Type, name string) bool { return t != nil && t.Name == name }

func arrayOf(elem *catalog.Type) *catalog.Type { return &catalog.Type{Name: "array", Elem: elem} }

func mapOf(key, value *catalog.Type) *catalog.Type {
	return &catalog.Type{Name: "map", Key: key, Elem: value}
}

func structOf(fields ...catalog.Column) *catalog.Type {
	return &catalog.Type{Name: "struct", Fields: fields}
}

func elemType(t *catalog.Type) *catalog.Type {
	if t == nil {
		return nil
	}
	return t.Elem
}

func keyType(t *catalog.Type) *catalog.Type {
	if t == nil {
		return nil
	}
	return t.Key
}

// commonType returns the type of two branches. Spark takes field names from the first.
func commonType(a, b *catalog.Type) *catalog.Type {
	switch {
	case a == nil || isType(a, "void"):
		return b
	case b == nil || a == b || isType(b, "void"):
		return a
	case a.Name != b.Name:
		return nil
	case a.Name == "array" && (a.Elem == nil || isType(a.Elem, "void")):
		return b
	}
	return a
}

func firstType(args []Value) *catalog.Type { return argType(args, 0) }

func argType(args []Value, i int) *catalog.Type {
	if i < 0 || i >= len(args) {
		return nil
	}
	return args[i].Type
}

func commonArgType(args []Value, first, step int) (t *catalog.Type) {
	for i := first; i < len(args); i += step {
		t = commonType(t, args[i].Type)
		if t == nil && args[i].Type != nil {
			return nil
		}
	}
	return t
}

// resultType returns what a builtin gives for these arguments.
func resultType(function *dialect.Builtin, args []Value) *catalog.Type {
	first, last := firstType(args), argType(args, len(args)-1)
	switch function.Name {
	case "max", "min", "first", "last", "any_value", "first_value", "last_value", "lag", "lead", "nth_value", "mode",
		"nullif", "array_distinct", "array_except", "array_remove", "array_compact", "array_sort", "sort_array",
		"shuffle", "slice", "filter", "map_filter":
		return first
	case "max_by", "min_by":
		if len(args) == 2 {
			return first
		}
		return arrayOf(first)
	case "reverse", "concat":
		if isType(first, "array") {
			return commonArgType(args, 0, 1)
		}
	case "coalesce", "nvl", "ifnull", "greatest", "least", "array_union", "array_intersect", "map_concat":
		return commonArgType(args, 0, 1)
	case "if", "iff", "nvl2":
		return commonArgType(args, 1, 1)
	case "array":
		return arrayOf(commonArgType(args, 0, 1))
	case "collect_list", "collect_set", "array_agg", "array_repeat", "sequence":
		return arrayOf(first)
	case "array_append", "array_prepend", "array_insert":
		return arrayOf(commonType(elemType(first), last))
	case "element_at", "try_element_at", "get", "array_max", "array_min", "flatten":
		return elemType(first)
	case "transform", "zip_with":
		return arrayOf(last)
	case "aggregate", "reduce":
		if len(args) == 3 {
			return commonArgType(args, 1, 1)
		}
		return last
	case "named_struct":
		return namedStruct(args)
	case "from_json", "from_csv", "from_xml":
		return declaredType(args, 1)
	case "variant_get", "try_variant_get":
		return declaredType(args, 2)
	default:
		if t := mapResultType(function.Name, args); t != nil {
			return t
		}
	}
	return function.Result
}

func mapResultType(function string, args []Value) *catalog.Type {
	first, last := firstType(args), argType(args, len(args)-1)
	switch function {
	case "map":
		return mapOf(commonArgType(args, 0, 2), commonArgType(args, 1, 2))
	case "map_keys":
		return arrayOf(keyType(first))
	case "map_values":
		return arrayOf(elemType(first))
	case "map_entries":
		return arrayOf(structOf(entryColumns(first)...))
	case "map_from_arrays":
		return mapOf(elemType(first), elemType(last))
	case "map_from_entries":
		if entry := elemType(first); entry != nil && len(entry.Fields) == 2 {
			return mapOf(entry.Fields[0].Type, entry.Fields[1].Type)
		}
		return mapOf(nil, nil)
	case "transform_keys":
		return mapOf(last, elemType(first))
	case "transform_values", "map_zip_with":
		return mapOf(keyType(first), last)
	}
	return nil
}

func entryColumns(m *catalog.Type) []catalog.Column {
	return []catalog.Column{{Name: "key", Type: keyType(m)}, {Name: "value", Type: elemType(m)}}
}

func namedStruct(args []Value) *catalog.Type {
	fields := make([]catalog.Column, len(args)/2)
	for i := range fields {
		name := args[2*i]
		if name.Is != state.Known || ast.HasHole(name.Text) {
			return nil
		}
		fields[i] = catalog.Column{Name: name.Text, Type: args[2*i+1].Type}
	}
	return structOf(fields...)
}

// zipped returns the type of arrays_zip, whose fields are named after its arguments.
func zipped(list []ast.Expr, args []Value) *catalog.Type {
	fields := numbered("", len(args), func(i int) *catalog.Type { return elemType(args[i].Type) })
	for i, e := range list {
		switch e := e.(type) {
		case *ast.Ref:
			fields[i].Name = e.Parts.Last()
		case *ast.Field:
			fields[i].Name = e.Name.Text
		case *ast.Index, *ast.Star:
			return arrayOf(nil)
		}
	}
	return arrayOf(structOf(fields...))
}

// declaredType returns the type that a constant argument spells out.
func declaredType(args []Value, i int) *catalog.Type {
	if i >= len(args) || args[i].Is != state.Known || ast.HasHole(args[i].Text) {
		return nil
	}
	t, _ := syntax.Type(args[i].Text) // It may also be JSON, and is then left unknown.
	return t
}

// lambdaTypes returns the types of a lambda's parameters, given the arguments before it.
func lambdaTypes(function string, args []Value) []*catalog.Type {
	first, second := firstType(args), argType(args, 1)
	switch function {
	case "transform", "filter", "exists", "forall":
		return []*catalog.Type{elemType(first), intType}
	case "array_sort":
		return []*catalog.Type{elemType(first), elemType(first)}
	case "zip_with":
		return []*catalog.Type{elemType(first), elemType(second)}
	case "aggregate", "reduce":
		return []*catalog.Type{second, elemType(first)}
	case "map_filter", "transform_keys", "transform_values":
		return []*catalog.Type{keyType(first), elemType(first)}
	case "map_zip_with":
		return []*catalog.Type{keyType(first), elemType(first), elemType(second)}
	}
	return nil
}

// generatorColumns returns the columns of a generator or a builtin table function, or nil if they are unknown.
func generatorColumns(function *dialect.Builtin, args []Value) []catalog.Column {
	first := firstType(args)
	switch function.Name {
	case "explode", "explode_outer":
		return exploded(first)
	case "posexplode", "posexplode_outer":
		if columns := exploded(first); columns != nil {
			return append([]catalog.Column{{Name: "pos", Type: intType}}, columns...)
		}
	case "inline", "inline_outer":
		if isType(first, "array") && isType(first.Elem, "struct") {
			return first.Elem.Fields
		}
	case "json_tuple":
		if len(args) > 1 {
			return numbered("c", len(args)-1, func(int) *catalog.Type { return stringType })
		}
	case "stack":
		if len(args) < 2 {
			return nil
		}
		if rows, err := strconv.Atoi(args[0].Text); err == nil && rows > 0 {
			width := (len(args)-2)/rows + 1
			return numbered("col", width, func(i int) *catalog.Type { return commonArgType(args, 1+i, width) })
		}
	}
	return function.Columns
}

func exploded(t *catalog.Type) []catalog.Column {
	switch {
	case isType(t, "array"):
		return []catalog.Column{{Name: "col", Type: t.Elem}}
	case isType(t, "map"):
		return entryColumns(t)
	}
	return nil
}

func numbered(prefix string, count int, typeOf func(int) *catalog.Type) []catalog.Column {
	columns := make([]catalog.Column, count)
	for i := range columns {
		columns[i] = catalog.Column{Name: prefix + strconv.Itoa(i), Type: typeOf(i)}
	}
	return columns
}
