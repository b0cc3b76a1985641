package bridge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

const (
	// typeOption names the sqlpath connector of an entry outright.
	typeOption     = registry.OptionPrefix + "type"
	icebergTypeKey = "iceberg.catalog.type"
)

// term is one property: Trino's key, then the keys that sqlpath's connector takes for it.
type term []string

var (
	metastoreTerm = term{"hive.metastore.uri", "uri", "hive.metastore.uris"}
	jdbcTerms     = []term{{"connection-url", "url", "jdbc_url"}, {"connection-user", "user", "jdbc.user"}, {"connection-password", "password", "jdbc.password"}}
	restTerms     = []term{
		{"iceberg.rest-catalog.uri", "uri", "iceberg.rest.uri"},
		{"iceberg.rest-catalog.warehouse", "warehouse"},
		{"iceberg.rest-catalog.prefix", "prefix"},
		{"iceberg.rest-catalog.oauth2.token", "token", "iceberg.rest.oauth2.token"},
		{"iceberg.rest-catalog.oauth2.credential", "credential", "iceberg.rest.oauth2.credential"},
		{"iceberg.rest-catalog.oauth2.server-uri", "oauth2-server-uri", "iceberg.rest.oauth2.server-uri"},
		{"iceberg.rest-catalog.oauth2.scope", "scope", "iceberg.rest.oauth2.scope"},
	}
)

// termsOf returns the properties that sqlpath reads from an entry, or nil if it cannot open one like it.
func termsOf(e registry.Entry) []term {
	switch {
	case e.Connector == "postgresql" || e.Connector == "mysql" || e.Connector == "mariadb":
		return jdbcTerms
	case e.Connector == "iceberg" && variant(e) == "rest":
		return restTerms
	case (e.Connector == "iceberg" || e.Connector == "hive") && variant(e) == "thrift":
		return []term{metastoreTerm}
	}
	return nil
}

// variant tells what an Iceberg or Hive entry talks to, or how, with Trino's defaults.
func variant(e registry.Entry) string {
	get := func(key, fallback string) string { return strings.ToLower(cmp.Or(e.Properties[key], fallback)) }
	kind := get(icebergTypeKey, "hive_metastore")
	switch security := get("iceberg.rest-catalog.security", "none"); {
	case kind == "rest" && security != "none" && security != "oauth2":
		return security
	case kind == "rest" && get("iceberg.rest-catalog.sigv4-enabled", "") == "true":
		return "sigv4"
	case kind != "hive_metastore":
		return kind
	case get("hive.metastore.authentication.type", "") == "kerberos":
		return "kerberos"
	}
	return get("hive.metastore", "thrift")
}

// connectorDefinition puts an entry in the terms of a sqlpath connector. Of
// Trino's properties it takes only those needed to read metadata, so that no
// other secret has to be at hand.
func connectorDefinition(e registry.Entry) (connect.Definition, error) {
	d := connect.Definition{Name: e.Name, Type: e.Connector, Comment: e.Comment, Properties: map[string]string{}}
	terms := termsOf(e)
	switch {
	case e.Properties[typeOption] != "":
		d.Type = e.Properties[typeOption]
	case terms == nil && (e.Connector == "iceberg" || e.Connector == "hive"):
		return d, unopenable(e.Connector + " connector with " + variant(e))
	case terms == nil: // Even if sqlpath has a connector of that name: Trino's memory is not ours.
		return d, unopenable(e.Connector + " connector")
	case e.Connector == "iceberg" && variant(e) == "thrift":
		d.Properties["type"] = "hive"
	}
	for _, t := range terms {
		if value, ok := e.Properties[t[0]]; ok {
			d.Properties[t[1]] = value
		}
	}
	// The connector honors or refuses these; dropped, they would leave it weaker than the entry asks.
	for key, value := range e.Properties {
		isTaken := slices.ContainsFunc(terms, func(t term) bool { return t[0] == key })
		opensJavaStore := strings.HasSuffix(key, "password") // which no connector reads
		if props.ConcernsSecurity(key) && !strings.HasPrefix(key, registry.OptionPrefix) && !isTaken && !opensJavaStore {
			d.Properties[key] = value
		}
	}
	for key, value := range e.Properties {
		if option, ok := strings.CutPrefix(key, registry.OptionPrefix); ok && key != typeOption {
			d.Properties[option] = value
		}
	}
	return d, nil
}

// unopenable is an entry that only Trino can use.
type unopenable string

func (u unopenable) Error() string {
	return "sqlpath cannot open Trino's " + string(u) + ", so its names are unchecked"
}

func (unopenable) Is(target error) bool { return target == catalog.ErrUnknown }

// entryOf puts CREATE CATALOG, in sqlpath's terms or Trino's, in Trino's.
func entryOf(d connect.Definition) registry.Entry {
	e := registry.Entry{Name: d.Name, Connector: connectorOf(d), Comment: d.Comment, Properties: map[string]string{}}
	given := maps.Clone(d.Properties)
	if e.Connector == registry.LocalConnector || e.Connector == "memory" {
		e.Properties[typeOption] = d.Type
	}
	if e.Connector == "iceberg" {
		e.Properties[icebergTypeKey] = icebergType(given)
		delete(given, "type")
		delete(given, icebergTypeKey)
	}
	e = e.With(registry.Edit{Set: inTrinoTerms(e, given)})
	return e.With(registry.Edit{Set: implied(e)})
}

// implied returns what Trino must be told, and sqlpath's connectors take for granted.
func implied(e registry.Entry) map[string]string {
	const rest = "iceberg.rest-catalog."
	if e.Properties[rest+"security"] == "" && e.Properties[rest+"oauth2.token"]+e.Properties[rest+"oauth2.credential"] != "" {
		return map[string]string{rest + "security": "OAUTH2"}
	}
	return nil
}

func icebergType(given map[string]string) string {
	uri := cmp.Or(given["uri"], given["hive.metastore.uri"], given["hive.metastore.uris"])
	switch kind := strings.ToLower(cmp.Or(given[icebergTypeKey], given["type"])); {
	case kind == "hive" || kind == "hms" || strings.HasPrefix(uri, "thrift:"):
		return "hive_metastore"
	case kind != "":
		return kind
	}
	return "rest"
}

func connectorOf(d connect.Definition) string {
	switch d.Type {
	case "hms":
		return "hive"
	case "postgres":
		return "postgresql"
	case "doris":
		return "mysql"
	case "jdbc":
		scheme, _, _ := strings.Cut(strings.TrimPrefix(cmp.Or(d.Properties["url"], d.Properties["jdbc_url"]), "jdbc:"), ":")
		if scheme == "postgresql" || scheme == "mysql" || scheme == "mariadb" {
			return scheme
		}
		return registry.LocalConnector
	case "unity", "lance", "service", "trino", "es":
		return registry.LocalConnector
	case "elasticsearch", "opensearch":
		if d.Properties["hosts"] != "" {
			return registry.LocalConnector
		}
	}
	if !registry.IsName(d.Type) { // the class of a Spark plugin
		return registry.LocalConnector
	}
	return d.Type
}

func inTrinoTerms(e registry.Entry, given map[string]string) map[string]string {
	translated := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		translated[trinoKey(e, key)] = given[key]
	}
	return translated
}

// trinoKey returns the key under which an entry keeps a statement's property.
func trinoKey(e registry.Entry, key string) string {
	for _, t := range termsOf(e) {
		if slices.Contains(t, key) {
			return t[0]
		}
	}
	if !strings.HasPrefix(key, registry.OptionPrefix) && (e.Connector == registry.LocalConnector || isOption(key)) {
		return registry.OptionPrefix + key
	}
	return key
}

// isOption reports whether a key is sqlpath's. Doris's keys, which sqlpath
// takes for its filters and case rules, have underscores; Trino's do not.
func isOption(key string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
	return strings.Contains(key, "_") || slices.Contains(optionKeys, key) || slices.ContainsFunc(optionPrefixes, starts)
}

var (
	optionKeys     = []string{"timeout", "max-reply-bytes", "ssl.ca-file", "default-namespace", "views-and-functions", "iceberg-only"}
	optionPrefixes = []string{"header.", "headers.", "rest.", "rest-", "hadoop.", "meta.cache.", "schema.cache."}
)

// shownDefinition is an entry as a session gets it: masked, and with sqlpath's
// own properties as a statement would give them.
func shownDefinition(e registry.Entry) connect.Definition {
	d := connect.Definition{Name: e.Name, Type: cmp.Or(e.Properties[typeOption], e.Connector), Comment: e.Comment, Properties: map[string]string{}}
	for key, value := range e.Masked() {
		switch short := strings.TrimPrefix(key, registry.OptionPrefix); {
		case key == typeOption:
		case trinoKey(e, short) == key:
			d.Properties[short] = value
		default:
			d.Properties[key] = value
		}
	}
	return d
}
