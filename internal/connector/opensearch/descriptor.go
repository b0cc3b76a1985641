package opensearch

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// Descriptor describes the connector.
var Descriptor = &connector.Descriptor{
	Type:    "elasticsearch",
	Aliases: []string{"es", "opensearch"},
	Keys: []connector.Key{
		{Name: "hosts", Aliases: []string{"elasticsearch.hosts"}},
		{Name: "user", Aliases: []string{"elasticsearch.username"}},
		{Name: "password", Aliases: []string{"elasticsearch.password"}, Secret: true},
	},
	Open: func(_ string, p props.Properties) (catalog.Catalog, error) { return Open(p) },
}
