package mysql

import (
	"cmp"
	"fmt"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/sparkmeta"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
)

// sparkType maps a type as SHOW COLUMNS prints it, as Spark's MySQL dialect does.
func sparkType(text string) *catalog.Type {
	text = strings.ToLower(text)
	name := text[:strings.IndexAny(text+" ", "(< ")]
	switch {
	case text == "tinyint(1)" || text == "bit(1)":
		name = "boolean"
	case name == "decimal" || name == "decimalv3":
		precision, scale := 10, 0
		_, _ = fmt.Sscanf(text[len(name):], "(%d,%d)", &precision, &scale)
		return sqldb.Decimal(precision, scale)
	case strings.Contains(text, " unsigned"):
		return cmp.Or(scalars.Type(name+" unsigned"), scalars.Type(name))
	}
	return scalars.Type(name)
}

var scalars = sparkmeta.Scalars{
	"boolean":       {"boolean"},
	"tinyint":       {"tinyint"},
	"smallint":      {"smallint", "tinyint unsigned"},
	"int":           {"int", "mediumint", "smallint unsigned"},
	"bigint":        {"bigint", "int unsigned"},
	"decimal(20,0)": {"bigint unsigned"},
	"float":         {"float"},
	"double":        {"double", "float unsigned"},
	"date":          {"date", "datev2", "year"},
	"timestamp":     {"datetime", "datetimev2", "timestamp", "time"},
	"string":        {"char", "varchar", "tinytext", "text", "mediumtext", "longtext", "string", "enum", "set", "json", "uuid"},
	"binary": {"bit", "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "geometry", "point", "linestring",
		"polygon", "multipoint", "multilinestring", "multipolygon", "geometrycollection"},
}
