package syntax

import (
	"iter"
	"strconv"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// simpleTypes holds, by each of their names in lower case, the types that can be written as one word.
var simpleTypes = sync.OnceValue(func() map[string]*catalog.Type {
	types := map[string]*catalog.Type{}
	for _, names := range [...][]string{
		{"boolean"}, {"tinyint", "byte"}, {"smallint", "short"}, {"int", "integer"}, {"bigint", "long"},
		{"float", "real"}, {"double"}, {"decimal(10,0)", "decimal", "dec", "numeric"}, {"string"}, {"binary"},
		{"date"}, {"time(6)", "time"}, {"timestamp", "timestamp_ltz"}, {"timestamp_ntz"}, {"interval"}, {"variant"}, {"void"},
	} {
		shared := catalog.ScalarType(names[0])
		for _, name := range names {
			types[name] = shared
		}
	}
	return types
})

func simpleType(name string) *catalog.Type { return simpleTypes()[name] }

// typeName returns, in lower case, the name of the type that a word stands for.
func (o *Options) typeName(word string) string {
	name := strings.ToLower(word)
	if name == "timestamp" && o.TimestampIsNTZ {
		return "timestamp_ntz"
	}
	return name
}

// dataType returns nil for an absent node, and for a type that is not known because of a hole.
func (b *builder) dataType(n node) *catalog.Type {
	switch n.Kind() {
	case gen.DataType:
		return b.dataType(n.First())
	case gen.ArrayType:
		return &catalog.Type{Name: "array", Elem: b.dataType(n.First())}
	case gen.MapType:
		return &catalog.Type{Name: "map", Key: b.dataType(n.First()), Elem: b.dataType(n.Last())}
	case gen.StructType:
		return &catalog.Type{Name: "struct", Fields: b.fields(n.Children())}
	case gen.IntervalType:
		return catalog.ScalarType(strings.ToLower(b.words(n.Tokens())))
	case gen.ZonedType:
		if lead(n) == gen.TIMESTAMP && n.Has(gen.WITHOUT) {
			return b.namedType(n, "timestamp_ntz")
		}
		return b.namedType(n, strings.ToLower(b.tokenText(n.Token(0))))
	case gen.PlainType:
		return b.plainType(n)
	}
	return nil
}

func (b *builder) plainType(n node) *catalog.Type {
	name, collation := b.typeName(b.source(span(n.First()))), n.Child(gen.CollationName)
	if !collation.Present() || ast.HasHole(name) {
		return b.namedType(n, name)
	}
	if isOneOf(name, "string", "char", "character", "varchar") {
		return b.collated(b.namedType(n, name), collation)
	}
	// In x::INT COLLATE c, Spark gives the collation to the value.
	isFirst := n.Token(0) == b.tokens[0]
	if isFirst || n.Token(-1).Type != gen.DOUBLE_COLON && n.Token(-1).Type != gen.TRY_COLONS {
		panic(b.unexpected(collation.Token(-1), ""))
	}
	return b.namedType(n, name)
}

// typeIn returns the type among a node's children.
func (b *builder) typeIn(n node) *catalog.Type { return b.dataType(n.Child(gen.DataType)) }

func (b *builder) namedType(n node, name string) *catalog.Type {
	size := n.Child(gen.TypeSize)
	if ast.HasHole(name) {
		return nil
	}
	if !size.Present() {
		return unsizedType(span(n), name)
	}
	var sizes []int
	if size.Has(gen.ANY) {
		if name != "geometry" && name != "geography" {
			panic(b.unexpected(size.Token(1), "a number"))
		}
		sizes = []int{catalog.AnySRID}
	}
	for integer := range size.Children() {
		number, err := strconv.Atoi(b.source(span(integer)))
		if err != nil { // a hole or a marker
			return nil
		}
		sizes = append(sizes, number)
	}
	switch name {
	case "decimal", "dec", "numeric":
		if len(sizes) <= 2 {
			return catalog.DecimalType(sizes[0], append(sizes, 0)[1])
		}
	case "char", "character", "varchar", "time", "timestamp", "timestamp_ltz", "timestamp_ntz", "geometry", "geography":
		if len(sizes) == 1 {
			return &catalog.Type{Name: strings.TrimSuffix(name, "acter"), TypeParams: catalog.TypeParams{Size: sizes[0], Sized: true}}
		}
	}
	panic(unknownType.New(span(n), `"`+strings.ToUpper(name)+strings.ReplaceAll(b.words(size.Tokens()), " ", "")+`"`))
}

// collated returns a type with the collation, if that is known, spelled as Spark prints it: UTF8_LCASE, or sr_Cyrl_SRB_CI.
func (b *builder) collated(t *catalog.Type, collation node) *catalog.Type {
	name := b.dottedName(collation).Parts.Last()
	if t == nil || ast.HasHole(name) {
		return t
	}
	parts := strings.Split(strings.ToUpper(name), "_")
	if parts[0] != "UTF8" && parts[0] != "UNICODE" {
		parts[0] = strings.ToLower(parts[0])
		if len(parts) > 1 && len(parts[1]) == len("Cyrl") {
			parts[1] = parts[1][:1] + strings.ToLower(parts[1][1:])
		}
	}
	collated := *t
	collated.Collation = strings.Join(parts, "_")
	return &collated
}

func unsizedType(at ast.Span, name string) *catalog.Type {
	if simple := simpleType(name); simple != nil {
		return simple
	}
	quoted := `"` + strings.ToUpper(name) + `"`
	switch name {
	case "array":
		panic(incompleteArray.New(at, "<INT>"))
	case "map":
		panic(incompleteMap.New(at))
	case "struct":
		panic(incompleteRow.New(at))
	case "char", "character", "varchar":
		panic(missingSize.New(at, quoted))
	}
	panic(unknownType.New(at, quoted))
}

// fields builds the fields of a struct, or typed columns. The result is not nil.
func (b *builder) fields(nodes iter.Seq[node]) []catalog.Column {
	fields := []catalog.Column{}
	for n := range nodes {
		fields = append(fields, catalog.Column{Name: b.ident(n.First()).Text, Type: b.typeIn(n), NotNull: has(n, gen.NotNull), Comment: b.commentIn(n)})
	}
	return fields
}
