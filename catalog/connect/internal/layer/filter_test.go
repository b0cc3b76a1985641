package layer_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/layer"
	"sqlpath.example/sqlpath.git/internal/remote/naming"
	"sqlpath.example/sqlpath.git/path"
)

// lenient has exact traits, yet ignores case and blanks, and takes a name with the prefix db or with no schema.
type lenient struct{ catalog.Catalog }

func (lenient) Traits() catalog.Traits { return catalog.Traits{} }

func (lenient) Naming(context.Context) (naming.Rules, error) {
	return naming.Rules{Prefix: "db", SearchPath: []string{"pii", "shop"}}, nil
}

func (l lenient) Load(ctx context.Context, class catalog.Class, asked path.Name) (*catalog.Object, error) {
	var name path.Name
	for _, part := range asked {
		name = append(name, strings.ToLower(strings.TrimSpace(part)))
	}
	if class == catalog.Namespaces || len(name) > 1 {
		return l.Catalog.Load(ctx, class, name[max(len(name)-2, 0):])
	}
	if object, err := l.Catalog.Load(ctx, class, path.Name{"pii", name[0]}); err == nil {
		return object, nil
	}
	return l.Catalog.Load(ctx, class, path.Name{"shop", name[0]})
}

func TestNoSpellingEscapesTheLists(t *testing.T) {
	source := lenient{catalog.NewMemory(catalog.Traits{},
		&catalog.Object{Kind: catalog.Table, Name: path.Name{"pii", "pay"}},
		&catalog.Object{Kind: catalog.Table, Name: path.Name{"pii", "open"}},
		&catalog.Object{Kind: catalog.Table, Name: path.Name{"shop", "orders"}})}
	load := func(c catalog.Catalog, dotted string) error {
		_, err := c.Load(t.Context(), catalog.Relations, strings.Split(dotted, "."))
		return err
	}
	for key, list := range map[string]string{
		"exclude_database_list": "PII", "include_database_list": "shop", "include_table_list": "pii.open",
	} {
		filtered := layer.Filter(source, map[string]string{key: list})
		for _, name := range []string{"pii.pay", "db.pii.pay", "pay", "PAY", "Pii.Pay", "pİİ.pay", "pii .pay"} {
			assert.NoError(t, load(source, name), name)
			assert.ErrorIs(t, load(filtered, name), catalog.ErrNotFound, "%s: %s", key, name)
		}
		for _, name := range []string{"shop.orders", "db.shop.orders", "orders", "SHOP.Orders"} {
			assert.NoError(t, load(filtered, name), "%s: %s", key, name)
		}
	}
}
