package opensearch

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
)

type index struct{ Mappings *mapping }

type mapping struct {
	field
	// Meta is free in form, so it is decoded only as far as it fits.
	Meta json.RawMessage `json:"_meta"`
}

type field struct {
	Type, Format, Path string
	Properties         map[string]field
}

// columnsOf unites the top-level fields of the indices behind one name. It
// gives nil if there is none yet, since the first document will add them.
func columnsOf(indices map[string]index) []catalog.Column {
	types := map[string]*catalog.Type{}
	for _, index := range indices {
		for name, typ := range index.Mappings.types() {
			if other, seen := types[name]; seen && other.String() != typ.String() {
				typ = nil
			}
			types[name] = typ
		}
	}
	var columns []catalog.Column
	for _, name := range slices.Sorted(maps.Keys(types)) {
		columns = append(columns, catalog.Column{Name: name, Type: types[name]})
	}
	return columns
}

func (m *mapping) types() map[string]*catalog.Type {
	if m == nil {
		return nil
	}
	var meta struct {
		Doris struct {
			ArrayFields []string `json:"array_fields"`
		}
	}
	_ = json.Unmarshal(m.Meta, &meta)
	types := map[string]*catalog.Type{}
	for name, f := range m.Properties {
		if f.Type == "alias" {
			f = m.at(f.Path)
		}
		var typ *catalog.Type
		if spark := f.sparkType(); spark != "" {
			typ = &catalog.Type{Name: spark}
		}
		if slices.Contains(meta.Doris.ArrayFields, name) {
			typ = &catalog.Type{Name: "array", Elem: typ}
		}
		types[name] = typ
	}
	return types
}

func (f field) at(dotted string) field {
	for name := range strings.SplitSeq(dotted, ".") {
		f = f.Properties[name]
	}
	return f
}

// sparkType is empty for an object, whose fields any document may add to.
func (f field) sparkType() string {
	switch f.Type {
	case "boolean", "float", "double":
		return f.Type
	case "byte":
		return "tinyint"
	case "short":
		return "smallint"
	case "integer":
		return "int"
	case "long":
		return "bigint"
	case "unsigned_long":
		return "decimal(20,0)"
	case "half_float":
		return "float"
	case "scaled_float":
		return "double"
	case "keyword", "text", "ip", "wildcard", "constant_keyword":
		return "string"
	case "date":
		return dateType(f.Format)
	}
	return ""
}

func dateType(format string) string {
	const seconds, days, millis = "yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd", "epoch_millis"
	formats := strings.Split(format, "||")
	for i := range formats {
		formats[i] = strings.TrimSpace(formats[i])
	}
	switch {
	case format == "":
		return "timestamp"
	case slices.ContainsFunc(formats, func(f string) bool { return f != seconds && f != days && f != millis }):
		return "string"
	case slices.Contains(formats, seconds):
		return "timestamp"
	case slices.Contains(formats, days):
		return "date"
	}
	return "bigint"
}
