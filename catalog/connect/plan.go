package connect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// The types that a plan tells apart or leads to. All are in [knownTypes].
const (
	icebergType   = "iceberg"
	hiveType      = "hive"
	unityType     = "unity"
	lanceType     = "lance"
	postgresType  = "postgresql"
	mysqlType     = "mysql"
	trinoType     = "trino"
	jdbcType      = "jdbc"
	glueType      = "glue"
	uncheckedType = "unchecked"
)

// The classes of the Spark plugins that sqlpath stands for.
const (
	icebergClass        = "org.apache.iceberg.spark.SparkCatalog"
	icebergSessionClass = "org.apache.iceberg.spark.SparkSessionCatalog"
	jdbcClass           = "org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog"
	unityClass          = "io.unitycatalog.spark.UCSingleCatalog"
	lanceClass          = "org.lance.spark.LanceNamespaceSparkCatalog"
	formerLanceClass    = "com.lancedb.lance.spark.LanceNamespaceSparkCatalog"
	kyuubiHiveClass     = "org.apache.kyuubi.spark.connector.hive.HiveTableCatalog"
	deltaClass          = "org.apache.spark.sql.delta.catalog.DeltaCatalog"
	hudiClass           = "org.apache.spark.sql.hudi.catalog.HoodieCatalog"
)

// plan is a definition in a connector's own type and keys.
type plan struct {
	Definition
	// icebergPlugin adds the names that Iceberg's Spark plugin answers by itself.
	icebergPlugin bool
	// behind answers for what this one does not hold.
	behind *plan
}

const (
	glue  props.Unsupported = "AWS Glue"
	sigV4 props.Unsupported = "AWS Glue or other servers that need SigV4 signing"
)

// unopenable is a class that no connector stands for.
type unopenable string

func (u unopenable) Error() string {
	return "sqlpath cannot open " + string(u) + ", so its names are unchecked"
}

func (unopenable) Is(target error) bool { return target == catalog.ErrUnknown }

// aliases are Doris', Trino's and the Spark plugins' names for a connector's keys.
var aliases = [...][2]string{
	{"hive.metastore.uris", "uri"}, {"hive.metastore.uri", "uri"},
	{"iceberg.rest.uri", "uri"}, {"iceberg.rest-catalog.uri", "uri"},
	{"iceberg.rest-catalog.warehouse", "warehouse"}, {"iceberg.rest-catalog.prefix", "prefix"},
	{"iceberg.catalog.type", "type"},
	{"iceberg.rest.oauth2.token", "token"}, {"iceberg.rest-catalog.oauth2.token", "token"},
	{"iceberg.rest.oauth2.credential", "credential"}, {"iceberg.rest-catalog.oauth2.credential", "credential"},
	{"iceberg.rest.oauth2.server-uri", "oauth2-server-uri"}, {"iceberg.rest-catalog.oauth2.server-uri", "oauth2-server-uri"},
	{"iceberg.rest.oauth2.scope", "scope"}, {"iceberg.rest-catalog.oauth2.scope", "scope"},
	{"rest.auth.basic.username", "user"}, {"rest.auth.basic.password", "password"},
	{"jdbc_url", "url"}, {"connection-url", "url"},
	{"jdbc.user", "user"}, {"connection-user", "user"}, {"elasticsearch.username", "user"},
	{"jdbc.password", "password"}, {"connection-password", "password"}, {"elasticsearch.password", "password"},
	{"elasticsearch.hosts", "hosts"},
	{"auth.token", "token"}, {"auth.oauth.uri", "oauth.uri"}, {"auth.oauth.scope", "oauth.scope"},
	{"auth.oauth.clientId", "oauth.clientId"}, {"auth.oauth.clientSecret", "oauth.clientSecret"},
}

func withAliases(properties map[string]string) props.Properties {
	p := props.Properties{}
	maps.Copy(p, properties)
	for _, alias := range aliases {
		setDefault(p, alias[1], p[alias[0]])
	}
	return p
}

func setDefault(p props.Properties, key, value string) {
	if p[key] == "" && value != "" {
		p[key] = value
	}
}

func (c *Catalogs) plan(d Definition) (plan, error) {
	if c.connectors[d.Type] != nil && builtinConnectors()[d.Type] == nil {
		return plan{Definition: d}, nil
	}
	p := withAliases(d.Properties)
	d.Properties = p
	switch known := typeOf(d.Type); known {
	case icebergType:
		return c.planIceberg(d)
	case hiveType:
		return c.planHive(d)
	case glueType:
		return plan{Definition: d}, glue
	case jdbcType:
		return planJDBC(d)
	case lanceType:
		return planLance(d)
	case uncheckedType:
		return plan{Definition: d}, unopenable("the class " + d.Type)
	case "":
		return plan{Definition: d}, c.unknownClass(d.Type)
	default:
		d.Type = known
		return plan{Definition: d}, nil
	}
}

func (c *Catalogs) typeNames() string {
	types := builtinConnectors()
	maps.Copy(types, c.connectors)
	return strings.Join(slices.Sorted(maps.Keys(types)), ", ")
}

// icebergKind returns rest, hive, glue or whatever else is behind Iceberg's plugin.
func icebergKind(d Definition) string {
	p := props.Properties(d.Properties)
	switch implementation := p["catalog-impl"]; {
	case implementation != "":
		return strings.ToLower(strings.TrimSuffix(implementation[strings.LastIndexByte(implementation, '.')+1:], "Catalog"))
	case p["type"] == "hms" || p["type"] == "hive_metastore":
		return hiveType
	case d.Type == icebergType && !strings.HasPrefix(p["uri"], "thrift:"):
		return strings.ToLower(cmp.Or(p["type"], "rest"))
	}
	return strings.ToLower(cmp.Or(p["type"], hiveType))
}

func (c *Catalogs) planIceberg(d Definition) (planned plan, err error) {
	p, kind, extendsSession := props.Properties(d.Properties), icebergKind(d), d.Type == icebergSessionClass
	switch {
	case kind == "glue":
		return plan{Definition: d}, glue
	case !props.IsOff(p["rest.sigv4-enabled"]):
		return plan{Definition: d}, sigV4.AskedBy("rest.sigv4-enabled")
	case strings.EqualFold(p["rest.auth.type"], "sigv4"):
		return plan{Definition: d}, sigV4.AskedBy("rest.auth.type")
	case kind == hiveType:
		if !extendsSession {
			setDefault(p, "iceberg-only", "true")
		}
		planned, err = c.planHive(d)
		planned.icebergPlugin = true
		return planned, err
	case kind != "rest":
		return plan{Definition: d}, unopenable("an Iceberg catalog of type " + kind)
	}
	d.Type = icebergType
	planned = plan{Definition: d, icebergPlugin: true}
	if extendsSession && c.hasMetastore() {
		var behind plan
		behind, err = c.planHive(Definition{Name: d.Name, Properties: props.Properties{}})
		planned.behind = &behind
	}
	return planned, err
}

// planHive fills what the catalog's own keys leave out from the session's metastore settings.
func (c *Catalogs) planHive(d Definition) (plan, error) {
	p := props.Properties(d.Properties)
	for key, value := range p.Under("hadoop.") {
		if concernsMetastore(key, value) {
			setDefault(p, key, value)
		}
	}
	setDefault(p, "uri", p[metastoreURIs])
	// A catalog with a metastore of its own is not Glue because the session's is.
	ownsAddress := p["uri"] != ""
	for key, value := range c.metastore {
		if !ownsAddress || !namesGlue(key, value) {
			setDefault(p, key, value)
		}
	}
	setDefault(p, "uri", p[metastoreURIs])
	d.Type = hiveType
	planned := plan{Definition: d}
	switch {
	case usesGlue(p):
		return planned, glue
	case p["uri"] == "":
		return planned, errors.New("no metastore is named: set the property uri or spark.hadoop.hive.metastore.uris, or supply hive-site.xml")
	}
	return planned, nil
}

func planJDBC(d Definition) (plan, error) {
	p := props.Properties(d.Properties)
	url, err := p.Required("url")
	if err != nil {
		return plan{Definition: d}, err
	}
	if d.Type == jdbcClass {
		setDefault(p, "views-and-functions", "false")
	}
	switch driver, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(url), "jdbc:"), ":"); driver {
	case "postgresql", "postgres":
		d.Type = postgresType
	case "mysql", "mariadb":
		d.Type = mysqlType
	case "trino":
		d.Type = trinoType
	default:
		return plan{Definition: d}, unopenable(fmt.Sprintf("%s for jdbc:%.20s", d.Type, driver))
	}
	return plan{Definition: d}, nil
}

func planLance(d Definition) (plan, error) {
	switch implementation := cmp.Or(d.Properties["impl"], "rest"); {
	case strings.Contains(strings.ToLower(implementation), "glue"):
		return plan{Definition: d}, glue
	case implementation != "rest" && !strings.HasSuffix(implementation, ".RestNamespace"):
		return plan{Definition: d}, unopenable("a Lance catalog with impl=" + implementation)
	}
	d.Type = lanceType
	return plan{Definition: d}, nil
}
