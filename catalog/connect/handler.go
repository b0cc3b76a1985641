package connect

import (
	"maps"
	"net/http"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/service"
)

// NewHandler offers catalogs, by name, over the connector service's protocol.
// It demands token as a bearer token. If that is empty, it answers only
// requests that come from a loopback address and are addressed to one.
func NewHandler(catalogs map[string]catalog.Catalog, token string) http.Handler {
	return service.Server{Catalogs: maps.Clone(catalogs), Token: token}
}
