package plan

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"sqlpath.example/sqlpath.git/catalog"
)

func TestUnknownClasses(t *testing.T) {
	const foreign, noNearName = "", "the types are"
	const deltaClass = "org.apache.spark.sql.delta.catalog.DeltaCatalog"
	var p Plan
	p.Connectors = map[string]func(catalog.Definition) (catalog.Catalog, error){
		"inventory": func(catalog.Definition) (catalog.Catalog, error) { return catalog.NewMemory(catalog.Traits{}), nil },
	}
	for class, hint := range map[string]string{
		"opensaerch": "did you mean opensearch?",
		"postgre":    "did you mean postgres?",
		"postgrsql":  "did you mean postgresql?",
		"MariaDB":    "did you mean mariadb?",
		"hvie":       "did you mean hive?",
		"jbdc":       "did you mean jdbc?",
		"uncheked":   "did you mean unchecked?",
		"inventry":   "did you mean inventory?",
		"org.apache.spark.sql.delta.catalog.DeltaCatalg": "did you mean " + deltaClass + "?",

		"mssql": noNearName, "oracle": noNearName, "s3": noNearName, "": noNearName,

		"unchecked": foreign, "org.apache.paimon.spark.SparkCatalog": foreign, deltaClass: foreign,
	} {
		_, err := p.Target(catalog.Definition{Type: class})
		assert.ErrorIs(t, err, catalog.ErrUnknown, class)
		assert.ErrorContains(t, err, hint, class)
		assert.Equal(t, hint != foreign, errors.Is(err, ErrMistypedClass), class)
		assert.True(t, p.LacksConnector(class), class)
	}
	assert.False(t, p.LacksConnector("inventory"))
}
