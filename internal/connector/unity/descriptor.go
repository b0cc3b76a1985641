package unity

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// Class is Unity Catalog's Spark plugin.
const Class = "io.unitycatalog.spark.UCSingleCatalog"

const remoteNameKey = "warehouse"

// Descriptor describes the connector.
var Descriptor = &connector.Descriptor{
	Type:    "unity",
	Classes: []string{Class},
	Keys: []connector.Key{
		{Name: "token", Aliases: []string{"auth.token"}, Secret: true},
		{Name: "oauth.uri", Aliases: []string{"auth.oauth.uri"}},
		{Name: "oauth.scope", Aliases: []string{"auth.oauth.scope"}},
		{Name: "oauth.clientId", Aliases: []string{"auth.oauth.clientId"}},
		{Name: "oauth.clientSecret", Aliases: []string{"auth.oauth.clientSecret"}, Secret: true},
	},
	RemoteNameKey: remoteNameKey,
	Open:          func(name string, p props.Properties) (catalog.Catalog, error) { return Open(name, p) },
}
