package icebergrest

import (
	"cmp"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

const (
	typeName = "iceberg"
	// metastoreType is that of package hive, which imports this one.
	metastoreType = "hive"
	class         = "org.apache.iceberg.spark.SparkCatalog"
	// SessionClass adds Iceberg's tables to those of the session's metastore.
	SessionClass = "org.apache.iceberg.spark.SparkSessionCatalog"

	sigV4 props.Unsupported = "AWS Glue or other servers that need SigV4 signing"
)

// Descriptor describes the connector.
var Descriptor = &connector.Descriptor{
	Type:    typeName,
	Classes: []string{class, SessionClass},
	Trino:   []string{"iceberg"},
	Keys: []connector.Key{
		{Name: "type", Aliases: []string{"iceberg.catalog.type"}},
		{Name: "uri", Aliases: []string{"iceberg.rest.uri"}, Trino: "iceberg.rest-catalog.uri"},
		{Name: "warehouse", Trino: "iceberg.rest-catalog.warehouse"},
		{Name: "prefix", Trino: "iceberg.rest-catalog.prefix"},
		{Name: "token", Aliases: []string{"iceberg.rest.oauth2.token"}, Trino: "iceberg.rest-catalog.oauth2.token", Secret: true},
		{Name: "credential", Aliases: []string{"iceberg.rest.oauth2.credential"}, Trino: "iceberg.rest-catalog.oauth2.credential", Secret: true},
		{Name: "oauth2-server-uri", Aliases: []string{"iceberg.rest.oauth2.server-uri"}, Trino: "iceberg.rest-catalog.oauth2.server-uri"},
		{Name: "scope", Aliases: []string{"iceberg.rest.oauth2.scope"}, Trino: "iceberg.rest-catalog.oauth2.scope"},
		{Name: "user", Aliases: []string{"rest.auth.basic.username"}},
		{Name: "password", Aliases: []string{"rest.auth.basic.password"}, Secret: true},
	},
	Discovery: &connector.Discovery{
		List: Discover, Class: class, Extension: "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
		KindKey: "type", NameKey: "warehouse",
	},
	Adapt: adapt,
	Open:  func(_ string, p props.Properties) (catalog.Catalog, error) { return Open(p) },
}

// Kind returns rest, hive, glue or whatever else is behind Iceberg's plugin.
func Kind(class string, p props.Properties) string {
	switch implementation := p["catalog-impl"]; {
	case implementation != "":
		return strings.ToLower(strings.TrimSuffix(implementation[strings.LastIndexByte(implementation, '.')+1:], "Catalog"))
	case p["type"] == "hms" || p["type"] == "hive_metastore":
		return metastoreType
	case class == typeName && !strings.HasPrefix(p["uri"], "thrift:"):
		return strings.ToLower(cmp.Or(p["type"], "rest"))
	}
	return strings.ToLower(cmp.Or(p["type"], metastoreType))
}

func adapt(t *connector.Target, _ props.Properties) error {
	p, extendsSession := t.Properties, t.Class == SessionClass
	switch kind := Kind(t.Class, p); {
	case kind == "glue":
		return connector.Glue
	case !props.IsOff(p["rest.sigv4-enabled"]):
		return sigV4.AskedBy("rest.sigv4-enabled")
	case strings.EqualFold(p["rest.auth.type"], "sigv4"):
		return sigV4.AskedBy("rest.auth.type")
	case kind == metastoreType:
		t.Type = metastoreType
		if !extendsSession {
			p.SetDefault("iceberg-only", "true")
		}
	case kind != "rest":
		return connector.Unopenable("an Iceberg catalog of type " + kind)
	case extendsSession:
		t.Behind = &connector.Target{Name: t.Name, Type: metastoreType, Properties: props.Properties{}}
	}
	t.IcebergPlugin = true
	return nil
}
