// Package remotename keeps a renamed catalog on its source. Some connectors ask
// their server for the catalog's local name, unless a key gives another.
package remotename

import "maps"

// The keys that name a catalog on its server. The first is the connector's own, and the rest are aliases.
var (
	unityKeys   = []string{"warehouse", "iceberg.rest-catalog.warehouse"}
	serviceKeys = []string{"catalog"}
)

var keysByType = map[string][]string{
	"unity":                                 unityKeys,
	"io.unitycatalog.spark.UCSingleCatalog": unityKeys,
	"service":                               serviceKeys,
}

// Pin returns the properties with which a catalog of this type and name reads
// the same source under any other name. It does not change those it is given.
func Pin(catalogType, name string, properties map[string]string) map[string]string {
	keys := keysByType[catalogType]
	if keys == nil {
		return properties
	}
	for _, key := range keys {
		if properties[key] != "" {
			return properties
		}
	}
	pinned := map[string]string{}
	maps.Copy(pinned, properties)
	pinned[keys[0]] = name
	return pinned
}
