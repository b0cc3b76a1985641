package mysql

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// Descriptor describes the connector.
var Descriptor = &connector.Descriptor{
	Type:        "mysql",
	Aliases:     []string{"mariadb", "doris"},
	JDBCDrivers: []string{"mysql", "mariadb"},
	Trino:       []string{"mysql", "mariadb"},
	Keys:        connector.JDBCKeys,
	Open:        func(_ string, p props.Properties) (catalog.Catalog, error) { return Open(p) },
}
