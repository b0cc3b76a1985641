package connect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sqlpath.example/sqlpath.git/catalog/connect/internal/layer"
	"sqlpath.example/sqlpath.git/internal/connector/unity"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/secret"
)

// legacyCatalog is a workspace's own metastore, which Unity Catalog's API does not serve.
const legacyCatalog = "hive_metastore"

func (c *Catalogs) discoverDatabricks(ctx context.Context) error {
	if c.databricksHost == "" || c.snapshot != nil {
		return nil
	}
	if c.databricksToken == "" {
		return errors.New("the Databricks workspace needs a token (DATABRICKS_TOKEN)")
	}
	address := c.databricksHost
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	workspace := func(name string) props.Properties {
		p := c.subKeys(name)
		setDefault(p, "uri", address)
		setDefault(p, "token", c.databricksToken)
		setDefault(p, unity.DatabricksKey, "true")
		return p
	}
	names, err := unity.Discover(ctx, workspace(""))
	if err != nil {
		return fmt.Errorf("listing the catalogs of the Databricks workspace: %w", layer.Scrub(err, secret.Scrubber{}.WithProperties(workspace(""))))
	}
	for _, name := range names {
		if name != legacyCatalog && !isReserved(name) && !c.isTaken(name) {
			c.add(ctx, Definition{Name: name, Type: unityType, Properties: workspace(name)}, FromDiscovery, asGiven)
		}
	}
	if !c.isTaken(legacyCatalog) {
		c.entries[legacyCatalog] = Entry{
			Name: legacyCatalog, Catalog: layer.Unknown{}, Type: hiveType, Origin: FromDiscovery,
			Problem: unopenable("a workspace's legacy metastore"),
		}
	}
	return nil
}
