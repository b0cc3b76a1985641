// Package catalogconf names the parts of Spark's settings for catalogs. It imports
// no other package of the project, so that every layer can use it.
package catalogconf

import "strings"

const (
	// Prefix and a catalog's name are the key of its class. Its properties follow, after a dot.
	Prefix = "spark.sql.catalog."
	// SessionCatalog is the catalog that every session has.
	SessionCatalog = "spark_catalog"
	// SystemCatalog holds the builtins and the temporary objects.
	SystemCatalog = "system"
	// MemoryType is the type of a catalog that holds only what statements put in it.
	MemoryType = "memory"
	// UncheckedType is that of a catalog of which nothing is known.
	UncheckedType = "unchecked"
)

// Split returns the catalog that a setting is about, and its property, which is empty for the class.
func Split(key string) (name, property string, ok bool) {
	rest, ok := strings.CutPrefix(key, Prefix)
	name, property, _ = strings.Cut(rest, ".")
	return name, property, ok
}
