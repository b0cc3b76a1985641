package connect

import (
	"slices"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector/hive"
	"sqlpath.example/sqlpath.git/internal/connector/icebergrest"
	"sqlpath.example/sqlpath.git/internal/connector/lance"
	"sqlpath.example/sqlpath.git/internal/connector/mysql"
	"sqlpath.example/sqlpath.git/internal/connector/opensearch"
	"sqlpath.example/sqlpath.git/internal/connector/postgres"
	"sqlpath.example/sqlpath.git/internal/connector/service"
	"sqlpath.example/sqlpath.git/internal/connector/trino"
	"sqlpath.example/sqlpath.git/internal/connector/unity"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// Connector makes a catalog of one type. It checks the properties but does not
// connect: the catalog does that on first use. The result gets the cache, the
// include and exclude lists and the case rules, and its errors lose their secrets.
type Connector func(Definition) (catalog.Catalog, error)

// knownType is a type of catalog, with the aliases and the plugins' classes that mean it.
type knownType struct {
	name string
	// open is nil for a type that a plan turns into another, or refuses.
	open       Connector
	otherNames []string
}

var knownTypes = []knownType{
	{icebergType, builtin(icebergrest.Open), []string{icebergClass, icebergSessionClass}},
	{lanceType, builtin(lance.Open), []string{lanceClass, formerLanceClass}},
	{unityType, named(unity.Open), []string{unityClass}},
	{hiveType, named(hive.Open), []string{"hms", "hudi", kyuubiHiveClass}},
	{postgresType, builtin(postgres.Open), []string{"postgres"}},
	{mysqlType, builtin(mysql.Open), []string{"mariadb", "doris"}},
	{trinoType, builtin(trino.Open), nil},
	{"elasticsearch", builtin(opensearch.Open), []string{"es", "opensearch"}},
	{"service", named(service.Open), nil},
	{memoryType, func(Definition) (catalog.Catalog, error) { return catalog.NewMemory(catalog.Traits{}), nil }, nil},
	{jdbcType, nil, []string{jdbcClass}},
	{glueType, nil, nil},
	// Delta's and Hudi's classes work only as spark_catalog, which gives them another type.
	{uncheckedType, nil, []string{deltaClass, hudiClass}},
}

func (k knownType) names() []string { return append([]string{k.name}, k.otherNames...) }

// typeOf returns the type that a class or an alias means, or "".
func typeOf(class string) string {
	for _, known := range knownTypes {
		if slices.Contains(known.names(), class) {
			return known.name
		}
	}
	return ""
}

// builtinConnectors returns the connectors by type.
func builtinConnectors() map[string]Connector {
	connectors := map[string]Connector{}
	for _, known := range knownTypes {
		if known.open != nil {
			connectors[known.name] = known.open
		}
	}
	return connectors
}

func builtin[C catalog.Catalog](open func(props.Properties) (C, error)) Connector {
	return func(d Definition) (catalog.Catalog, error) { return open(d.Properties) }
}

// named is builtin for a connector that needs the catalog's name.
func named[C catalog.Catalog](open func(string, props.Properties) (C, error)) Connector {
	return func(d Definition) (catalog.Catalog, error) { return open(d.Name, d.Properties) }
}
