package hive

import (
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// URIsKey is Hive's own setting for the metastore's address.
const URIsKey = "hive.metastore.uris"

// Settings describe the session's metastore.
type Settings struct {
	// Properties are Hive's own settings, from hive-site.xml and Spark's.
	Properties props.Properties
	// InUse says that the session has a metastore, and FromSite that its address is the one in hive-site.xml.
	InUse, FromSite bool
}

// ReadSettings lays Spark's settings over those of a hive-site.xml, if one is named.
func ReadSettings(hiveSite string, conf props.Properties) (Settings, error) {
	site, err := readHiveSite(hiveSite)
	if err != nil {
		return Settings{}, err
	}
	s := Settings{Properties: props.Properties{}}
	for i, layer := range []props.Properties{site, conf.Under("spark.hadoop."), conf.Under("spark."), conf} {
		for key, value := range layer {
			if concernsMetastore(key, value) {
				s.Properties[key] = value
			}
		}
		if address := layer.First(URIsKey, "metastore.thrift.uris"); address != "" {
			s.Properties[URIsKey], s.FromSite = address, i == 0
		}
	}
	isNamed := s.Properties[URIsKey] != "" || usesGlue(s.Properties)
	s.InUse = isNamed && conf["spark.sql.catalogImplementation"] != "in-memory"
	return s, nil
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
	if address := p[URIsKey]; address != "" {
		p[URIsKey] = os.Expand(address, func(key string) string {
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
