package connect_test

import (
	"context"
	"fmt"
	"log"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/path"
)

func ExampleCatalogs_NewSession() {
	ctx := context.Background()
	openInventory := func(connect.Definition) (catalog.Catalog, error) {
		return catalog.NewMemory(catalog.Traits{}, &catalog.Object{Kind: catalog.Table, Name: path.Name{"stock", "items"}}), nil
	}
	catalogs, err := connect.Open(ctx,
		connect.WithConnector("com.example.InventoryCatalog", openInventory),
		connect.WithConf(map[string]string{
			"spark.sql.catalog.inventory": "com.example.InventoryCatalog",
			"spark.sql.catalog.paimon":    "org.apache.paimon.spark.SparkCatalog", // no connector opens it
			"spark.sql.defaultPath":       "inventory.stock, DEFAULT_PATH",
		}))
	if err != nil {
		log.Fatal(err)
	}
	defer catalogs.Close()

	session, err := catalogs.NewSession()
	if err != nil {
		log.Fatal(err)
	}
	result, err := session.Resolve(ctx, "SELECT 1 FROM items, paimon.sales.orders")
	if err != nil {
		log.Fatal(err)
	}
	for _, binding := range result.Bindings {
		fmt.Println(binding.Ref, binding.Status)
	}
	// Output:
	// items bound
	// paimon.sales.orders unchecked
}
