package lance

import (
	"cmp"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

const class = "org.lance.spark.LanceNamespaceSparkCatalog"

// Descriptor describes the connector.
var Descriptor = &connector.Descriptor{
	Type:    "lance",
	Classes: []string{class, "com.lancedb.lance.spark.LanceNamespaceSparkCatalog"},
	Discovery: &connector.Discovery{
		List: Discover, Class: class, Extension: "org.lance.spark.extensions.LanceSparkSessionExtensions", KindKey: "impl", NameKey: "parent",
	},
	Adapt: requireREST,
	Open:  func(_ string, p props.Properties) (catalog.Catalog, error) { return Open(p) },
}

func requireREST(t *connector.Target, _ props.Properties) error {
	switch implementation := cmp.Or(t.Properties["impl"], "rest"); {
	case strings.Contains(strings.ToLower(implementation), "glue"):
		return connector.Glue
	case implementation != "rest" && !strings.HasSuffix(implementation, ".RestNamespace"):
		return connector.Unopenable("a Lance catalog with impl=" + implementation)
	}
	return nil
}
