package connect

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/remotename"
)

func TestUnknownClasses(t *testing.T) {
	const foreign, noNearName = "", "the types are"
	c := newCatalogs([]Option{WithConnector("inventory", builtinConnectors()[memoryType])})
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
		_, err := c.plan(Definition{Type: class})
		assert.ErrorIs(t, err, catalog.ErrUnknown, class)
		assert.ErrorContains(t, err, hint, class)
		assert.Equal(t, hint != foreign, errors.Is(err, props.ErrMistypedClass), class)
		assert.True(t, c.lacksConnector(class), class)
	}
	assert.False(t, c.lacksConnector("inventory"))
}

func TestEveryKnownNameHasItsType(t *testing.T) {
	for _, known := range knownTypes {
		for _, name := range known.names() {
			assert.Equal(t, known.name, typeOf(name))
			assert.Equal(t, known.name == uncheckedType, newCatalogs(nil).lacksConnector(name), name)
		}
	}
}

// The package remotename has its own copy of some names, since resolve uses it and must not link the connectors.
func TestRenamingKnowsEveryClassAndAlias(t *testing.T) {
	assert.NotEmpty(t, remotename.Pin(unityType, "old", nil))
	for _, known := range knownTypes {
		pinned := remotename.Pin(known.name, "old", nil)
		for _, name := range known.names() {
			assert.Equal(t, pinned, remotename.Pin(name, "old", nil), name)
			for _, alias := range aliases {
				given := map[string]string{alias[0]: "source"}
				for key := range pinned {
					want := map[bool]string{true: "source", false: "old"}[alias[1] == key]
					assert.Equal(t, want, withAliases(remotename.Pin(name, "old", given))[key], "%s with %s", name, alias[0])
				}
			}
		}
	}
}
