package bridge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/connector/all"
	"sqlpath.example/sqlpath.git/internal/connector/hive"
	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
)

const (
	// typeOption names the sqlpath connector of an entry outright.
	typeOption     = registry.OptionPrefix + "type"
	icebergTypeKey = "iceberg.catalog.type"
)

// keysOf returns the properties that sqlpath reads from an entry, or nil if it cannot open one like it.
func keysOf(e registry.Entry) []connector.Key {
	known := all.ForTrino(e.Connector)
	switch {
	case known == nil:
		return nil
	case hasVariants(e) && variant(e) == "thrift":
		known = hive.Descriptor
	case hasVariants(e) && (known == hive.Descriptor || variant(e) != "rest"):
		return nil
	}
	return slices.DeleteFunc(slices.Clone(known.Keys), func(key connector.Key) bool { return key.Trino == "" })
}

func hasVariants(e registry.Entry) bool { return e.Connector == "iceberg" || e.Connector == "hive" }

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
func connectorDefinition(e registry.Entry) (catalog.Definition, error) {
	d := catalog.Definition{Name: e.Name, Type: e.Connector, Comment: e.Comment, Properties: map[string]string{}}
	keys := keysOf(e)
	switch {
	case e.Properties[typeOption] != "":
		d.Type = e.Properties[typeOption]
	case keys == nil && hasVariants(e):
		return d, connector.Unopenable("Trino's " + e.Connector + " connector with " + variant(e))
	case keys == nil: // Even if sqlpath has a connector of that name: Trino's memory is not ours.
		return d, connector.Unopenable("Trino's " + e.Connector + " connector")
	case e.Connector == "iceberg" && variant(e) == "thrift":
		d.Properties["type"] = "hive"
	}
	for _, key := range keys {
		if value, ok := e.Properties[key.Trino]; ok {
			d.Properties[key.Name] = value
		}
	}
	// The connector honors or refuses these; dropped, they would leave it weaker than the entry asks.
	for key, value := range e.Properties {
		isTaken := slices.ContainsFunc(keys, func(k connector.Key) bool { return k.Trino == key })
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

// entryOf puts CREATE CATALOG, in sqlpath's terms or Trino's, in Trino's.
func entryOf(d catalog.Definition) registry.Entry {
	e := registry.Entry{Name: d.Name, Connector: connectorOf(d), Comment: d.Comment, Properties: map[string]string{}}
	given := maps.Clone(d.Properties)
	if e.Connector == registry.LocalConnector || e.Connector == catalogconf.MemoryType {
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

// connectorOf returns the connector under which a definition is stored.
func connectorOf(d catalog.Definition) string {
	name, known := d.Type, all.Named(d.Type)
	if known == all.JDBC && name == known.Type {
		name, known = all.ForJDBC(all.WithAliases(d.Properties)["url"])
		if known == nil {
			return registry.LocalConnector
		}
	}
	switch {
	case !registry.IsName(name): // the class of a Spark plugin
		return registry.LocalConnector
	case known == nil || slices.Contains(known.Trino, name) || meansTrinosOwn(d):
		return name
	case known.Trino != nil:
		return known.Trino[0]
	}
	return registry.LocalConnector
}

// meansTrinosOwn reports whether a type of sqlpath's is meant as Trino's connector of that name, whose keys differ.
func meansTrinosOwn(d catalog.Definition) bool {
	switch d.Type {
	case "elasticsearch", "opensearch":
		return d.Properties["hosts"] == ""
	}
	return d.Type == "hudi" || d.Type == catalogconf.MemoryType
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
	for _, k := range keysOf(e) {
		if slices.Contains(k.Names(), key) {
			return k.Trino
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
	optionKeys     = []string{props.TimeoutKey, props.MaxReplyKey, props.CAFileKey, sqldb.AbilitiesKey, "default-namespace", "iceberg-only"}
	optionPrefixes = []string{"header.", "headers.", "rest.", "rest-", "hadoop.", "meta.cache.", "schema.cache."}
)

// shownDefinition is an entry as a session gets it: masked, and with sqlpath's
// own properties as a statement would give them.
func shownDefinition(e registry.Entry) catalog.Definition {
	d := catalog.Definition{Name: e.Name, Type: cmp.Or(e.Properties[typeOption], e.Connector), Comment: e.Comment, Properties: map[string]string{}}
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
