package connect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sqlpath.example/sqlpath.git/catalog/connect/internal/layer"
	"sqlpath.example/sqlpath.git/internal/connector"
	"sqlpath.example/sqlpath.git/internal/connector/hive"
	"sqlpath.example/sqlpath.git/internal/connector/plan"
	"sqlpath.example/sqlpath.git/internal/connector/unity"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/secret"
)

// legacyCatalog is a workspace's own metastore, which Unity Catalog's API does not serve.
const legacyCatalog = "hive_metastore"

func (c *Catalogs) discoverDatabricks(ctx context.Context, workspace plan.Workspace) error {
	if workspace.Host == "" {
		return nil
	}
	if workspace.Token == "" {
		return errors.New("the Databricks workspace needs a token (DATABRICKS_TOKEN)")
	}
	address := workspace.Host
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	keysOf := func(name string) props.Properties {
		p := c.plan.KeysOf(name)
		p.SetDefault("uri", address)
		p.SetDefault("token", workspace.Token)
		p.SetDefault(unity.DatabricksKey, "true")
		return p
	}
	names, err := unity.Discover(ctx, keysOf(""))
	if err != nil {
		return fmt.Errorf("listing the catalogs of the Databricks workspace: %w", layer.Scrub(err, secret.Scrubber{}.WithProperties(keysOf(""))))
	}
	for _, name := range names {
		if name != legacyCatalog && !plan.IsReserved(name) && !c.isTaken(name) {
			c.add(Definition{Name: name, Type: unity.Descriptor.Type, Properties: keysOf(name)}, FromDiscovery, asGiven)
		}
	}
	if !c.isTaken(legacyCatalog) {
		refuse := func(d Definition) (Definition, error) {
			return d, connector.Unopenable("a workspace's legacy metastore")
		}
		l, typ, problem := c.openLive(Definition{Name: legacyCatalog, Type: hive.Type}, refuse)
		c.entries[legacyCatalog] = Entry{Name: legacyCatalog, Catalog: l, Type: typ, Origin: FromDiscovery, Problem: problem}
	}
	return nil
}
