package postgres_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
)

func TestLiveSnapshotTakesEverySpelling(t *testing.T) {
	long := strings.Repeat("n", 63)
	d := newDatabase(t, `CREATE SCHEMA s; CREATE TABLE s.t (a int); CREATE TABLE plain (b int); CREATE TABLE s.`+long+` (c int);
		CREATE FUNCTION s.f(int) RETURNS int RETURN 1`)
	ct.Answers{
		Found:   []string{"s.t", d.name + ".s.t", "plain", d.name + ".public.plain", "pg_class", d.name + ".pg_catalog.pg_class", "s." + long + "_cut"},
		Missing: []string{"t", "s.T", "PG_CLASS", "other.s.t", strings.ToUpper(d.name) + ".s.t", d.name + ".s.typo", d.name + ".plain"},
	}.Check(t, ct.Conf(ct.JDBCClass, "url", d.url))
	assert.Empty(t, ct.Condition(t, ct.Offline(t, ct.Conf("postgresql", "url", d.url)), "SELECT c."+d.name+".s.f(1)"))
}

func TestLiveNoSpellingEscapesTheLists(t *testing.T) {
	d := newDatabase(t, `CREATE SCHEMA hr; CREATE TABLE hr.pay (a int); CREATE TABLE hr.twin (a int); CREATE FUNCTION hr.f() RETURNS int RETURN 1;
		CREATE SCHEMA "HR"; CREATE TABLE "HR".pay (a int); CREATE TABLE twin (b int); CREATE TABLE plain (b int)`)
	url := d.url + "&currentSchema=hr,public"
	excluded := ct.Answers{
		Found:   []string{"plain", "public.twin", d.name + ".public.twin", "HR.pay"},
		Missing: []string{"hr.pay", d.name + ".hr.pay", "pay", "twin", "pg_class"},
	}
	const hidden = "hr,pg_catalog,information_schema"
	conf := ct.Conf("postgresql", "url", url, "exclude_database_list", hidden)
	excluded.Check(t, conf)
	excluded.Check(t, ct.Served(t, ct.Conf("postgresql", "url", url), "exclude_database_list", hidden))
	session := ct.Session(t, conf)
	assert.Equal(t, "UNRESOLVED_ROUTINE", ct.Condition(t, session, "SELECT c."+d.name+".hr.f()"))
	root, err := session.Catalog("c").List(t.Context(), catalog.Relations, nil)
	require.NoError(t, err)
	assert.Equal(t, []catalog.Entry{{Name: "plain", Kind: catalog.Table}}, root)

	ct.Answers{
		Found:   []string{"hr.twin", d.name + ".hr.twin", "twin"},
		Missing: []string{"hr.pay", d.name + ".hr.pay", "pay", "plain", d.name + ".public.plain"},
	}.Check(t, ct.Conf("postgresql", "url", url, "include_database_list", "hr", "include_table_list", "hr.twin"))
}
