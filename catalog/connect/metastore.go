package connect

import (
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

const metastoreURIs = "hive.metastore.uris"

// readMetastore gathers Hive's settings, and says where the metastore's address is from.
func (c *Catalogs) readMetastore() (Origin, error) {
	site, err := readHiveSite(c.hiveSite)
	if err != nil {
		return "", err
	}
	c.metastore = props.Properties{}
	origin, conf := FromConf, props.Properties(c.conf)
	for i, layer := range []props.Properties{site, conf.Under("spark.hadoop."), conf.Under("spark."), conf} {
		for key, value := range layer {
			if concernsMetastore(key, value) {
				c.metastore[key] = value
			}
		}
		if address := layer.First(metastoreURIs, "metastore.thrift.uris"); address != "" {
			c.metastore[metastoreURIs] = address
			if origin = FromConf; i == 0 {
				origin = FromHiveSite
			}
		}
	}
	return origin, nil
}

func readHiveSite(file string) (props.Properties, error) {
	if file == "" {
		return nil, nil
	}
	text, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = text.Close() }()
	var site struct {
		XMLName    xml.Name `xml:"configuration"`
		Properties []struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		} `xml:"property"`
	}
	decoder := xml.NewDecoder(text)
	// The keys and addresses that matter are ASCII in any declared encoding.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) {
		return charmap.ISO8859_1.NewDecoder().Reader(input), nil
	}
	if err := decoder.Decode(&site); err != nil {
		// The decoder's message can quote the text, which can be a password.
		line, column := decoder.InputPos()
		return nil, fmt.Errorf("%s:%d:%d: not a well-formed Hadoop <configuration>", file, line, column)
	}
	p := props.Properties{}
	for _, property := range site.Properties {
		p[strings.TrimSpace(property.Name)] = strings.TrimSpace(property.Value)
	}
	if address := p[metastoreURIs]; address != "" {
		p[metastoreURIs] = os.Expand(address, func(key string) string {
			if variable, ok := strings.CutPrefix(key, "env."); ok {
				return os.Getenv(variable)
			}
			return p[key]
		})
	}
	return p, nil
}

func concernsMetastore(key, value string) bool {
	lowered := strings.ToLower(key)
	return strings.HasPrefix(lowered, "hive.metastore.") || strings.HasPrefix(lowered, "metastore.") || namesGlue(key, value)
}

func namesGlue(key, value string) bool {
	switch key {
	case "hive.metastore.client.factory.class", "hive.imetastoreclient.factory.class", "hive.metastore.type", "hive.metastore":
		return strings.Contains(strings.ToLower(value), "glue")
	case "databricks.hive.metastore.glueCatalog.enabled":
		return strings.EqualFold(value, "true")
	}
	return false
}

func usesGlue(p props.Properties) bool {
	for key, value := range p {
		if namesGlue(key, value) {
			return true
		}
	}
	return false
}

func (c *Catalogs) hasMetastore() bool {
	return c.conf["spark.sql.catalogImplementation"] != "in-memory" && (c.metastore[metastoreURIs] != "" || usesGlue(c.metastore))
}

// sessionDefinition returns that of spark_catalog, or false if the session's own empty one stands.
func (c *Catalogs) sessionDefinition() (Definition, bool) {
	d := Definition{Name: sessionCatalog, Type: strings.TrimSpace(c.conf[catalogPrefix+sessionCatalog]), Properties: c.subKeys(sessionCatalog)}
	hasAddress := withAliases(d.Properties)["uri"] != ""
	switch {
	case c.connectors[d.Type] != nil:
		return d, true
	case d.Type == icebergSessionClass && icebergKind(d) == hiveType:
		return d, hasAddress || c.hasMetastore()
	case d.Type == "" || d.Type == "builtin" || d.Type == deltaClass || d.Type == hudiClass || d.Type == unityClass && !hasAddress:
		// These hand every name to the session's metastore.
		d.Type = hiveType
		return d, c.hasMetastore()
	}
	return d, d.Type != memoryType
}
