package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"sqlpath.example/sqlpath.git/catalog"
)

func TestScalarType(t *testing.T) {
	type params = catalog.TypeParams
	for text, want := range map[string]*catalog.Type{
		"int":                       {Name: "int"},
		"decimal(10,2)":             catalog.DecimalType(10, 2),
		"time(0)":                   {Name: "time", TypeParams: params{Sized: true}},
		"geometry(any)":             {Name: "geometry", TypeParams: params{Size: catalog.AnySRID, Sized: true}},
		"varchar(5) collate en_USA": {Name: "varchar", TypeParams: params{Size: 5, Sized: true, Collation: "en_USA"}},
		"interval":                  {Name: "interval"},
		"interval year":             {Name: "interval", TypeParams: params{From: "year"}},
		"interval day to second":    {Name: "interval", TypeParams: params{From: "day", To: "second"}},
	} {
		assert.Equal(t, want, catalog.ScalarType(text))
		assert.Equal(t, text, want.String())
	}
	assert.Nil(t, catalog.ScalarType(""))
}

func TestScalarTypeKeepsOtherText(t *testing.T) {
	for _, text := range []string{"decimal", "decimal(10, 2)", "decimal(5)", "char(", "enum('a')", "int(1) unsigned", "interval ", "a collate "} {
		assert.Equal(t, &catalog.Type{Name: text}, catalog.ScalarType(text))
	}
}
