package postgres

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// Descriptor describes the connector.
var Descriptor = &connector.Descriptor{
	Type:        "postgresql",
	Aliases:     []string{"postgres"},
	JDBCDrivers: []string{"postgresql", "postgres"},
	Trino:       []string{"postgresql"},
	Keys:        connector.JDBCKeys,
	Open:        func(_ string, p props.Properties) (catalog.Catalog, error) { return Open(p) },
}
