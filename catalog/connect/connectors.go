package connect

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/props"
)

// Connector makes a catalog of one type. It checks the properties but does not
// connect: the catalog does that on first use. The result gets the cache, the
// include and exclude lists and the case rules, and its errors lose their secrets.
type Connector func(Definition) (catalog.Catalog, error)

// builtinConnectors returns the connectors by type.
func builtinConnectors() map[string]Connector {
	return map[string]Connector{
		// "hive": builtin(hive.Open),
	}
}

func builtin[C catalog.Catalog](open func(props.Properties) (C, error)) Connector {
	return func(d Definition) (catalog.Catalog, error) { return open(d.Properties) }
}
