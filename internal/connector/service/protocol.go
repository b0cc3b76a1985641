// Package service is both ends of the connector service, whose protocol is in docs/connector-service.yaml.
package service

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/naming"
	"sqlpath.example/sqlpath.git/internal/remote/wire"
)

const (
	catalogsRoute = "/v1/catalogs"
	objectRoute   = "/v1/object"
	entriesRoute  = "/v1/entries"
)

// The codes of errors. Only the first two are answers; the rest are failures.
const (
	codeNotFound      = "not_found"
	codeUnknown       = "unknown"
	codeNoSuchCatalog = "no_such_catalog"
	codeBadRequest    = "bad_request"
	codeUnauthorized  = "unauthorized"
	codeUnavailable   = "unavailable"
)

type errorReply struct {
	Error problem `json:"error"`
}

type problem struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

type catalogsReply struct {
	Catalogs []catalogInfo `json:"catalogs"`
}

type catalogInfo struct {
	Name   string      `json:"name"`
	Traits wire.Traits `json:"traits"`
}

type entriesReply struct {
	Entries []entry `json:"entries"`
	Next    string  `json:"next_page_token,omitempty"`
	// Naming comes with the first page of the root's namespaces.
	Naming naming.Rules `json:"naming,omitzero"`
}

type entry struct {
	Name string       `json:"name"`
	Kind catalog.Kind `json:"kind,omitempty"`
}
