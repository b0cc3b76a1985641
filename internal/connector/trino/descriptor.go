package trino

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// Descriptor describes the connector.
var Descriptor = &connector.Descriptor{
	Type:        "trino",
	JDBCDrivers: []string{"trino"},
	Keys:        connector.JDBCKeys,
	Open:        func(_ string, p props.Properties) (catalog.Catalog, error) { return Open(p) },
}
