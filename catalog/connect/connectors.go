package connect

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/hive"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/icebergrest"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/lance"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/mysql"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/opensearch"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/postgres"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/service"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/trino"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/unity"
	"sqlpath.example/sqlpath.git/internal/props"
)

// Connector makes a catalog of one type. It checks the properties but does not
// connect: the catalog does that on first use. The result gets the cache, the
// include and exclude lists and the case rules, and its errors lose their secrets.
type Connector func(Definition) (catalog.Catalog, error)

// builtinConnectors returns the connectors by type.
func builtinConnectors() map[string]Connector {
	return map[string]Connector{
		icebergType:     builtin(icebergrest.Open),
		lanceType:       builtin(lance.Open),
		unityType:       named(unity.Open),
		hiveType:        named(hive.Open),
		"postgresql":    builtin(postgres.Open),
		"mysql":         builtin(mysql.Open),
		"trino":         builtin(trino.Open),
		"elasticsearch": builtin(opensearch.Open),
		"service":       named(service.Open),
		memoryType:      func(Definition) (catalog.Catalog, error) { return catalog.NewMemory(catalog.Traits{}), nil },
	}
}

func builtin[C catalog.Catalog](open func(props.Properties) (C, error)) Connector {
	return func(d Definition) (catalog.Catalog, error) { return open(d.Properties) }
}

// named is builtin for a connector that needs the catalog's name.
func named[C catalog.Catalog](open func(string, props.Properties) (C, error)) Connector {
	return func(d Definition) (catalog.Catalog, error) { return open(d.Name, d.Properties) }
}
