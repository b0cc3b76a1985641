package connect

import (
	"net/http"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector/service"
)

// NewHandler offers catalogs, by name, over the connector service's protocol.
// It demands token as a bearer token. If that is empty, it answers only
// requests that come from a loopback address and are addressed to one.
// It drops a client that does not read its reply, and bounds the replies that it holds.
func NewHandler(catalogs map[string]catalog.Catalog, token string) http.Handler {
	return service.NewServer(catalogs, token)
}
