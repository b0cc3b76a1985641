package mysql

import (
	"fmt"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
)

// sparkType maps a type as SHOW COLUMNS prints it, as Spark's MySQL dialect does.
func sparkType(text string) *catalog.Type {
	text = strings.ToLower(text)
	name := text[:strings.IndexAny(text+" ", "(< ")]
	number := func(signed, unsigned string) *catalog.Type {
		if strings.Contains(text, " unsigned") {
			return catalog.ScalarType(unsigned)
		}
		return catalog.ScalarType(signed)
	}
	if text == "tinyint(1)" || text == "bit(1)" {
		name = "boolean"
	}
	switch name {
	case "boolean", "double":
		return catalog.ScalarType(name)
	case "tinyint":
		return number("tinyint", "smallint")
	case "smallint":
		return number("smallint", "int")
	case "mediumint":
		return catalog.ScalarType("int")
	case "int":
		return number("int", "bigint")
	case "bigint":
		return number("bigint", "decimal(20,0)")
	case "float":
		return number("float", "double")
	case "decimal", "decimalv3":
		precision, scale := 10, 0
		_, _ = fmt.Sscanf(text[len(name):], "(%d,%d)", &precision, &scale)
		return sqldb.Decimal(precision, scale)
	case "date", "datev2", "year":
		return catalog.ScalarType("date")
	case "datetime", "datetimev2", "timestamp", "time":
		return catalog.ScalarType("timestamp")
	case "char", "varchar", "tinytext", "text", "mediumtext", "longtext", "string", "enum", "set", "json", "uuid":
		return catalog.ScalarType("string")
	case "bit", "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "geometry", "point", "linestring",
		"polygon", "multipoint", "multilinestring", "multipolygon", "geometrycollection":
		return catalog.ScalarType("binary")
	}
	return nil
}
