package trino_test

import (
	"testing"

	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
)

func TestLiveSnapshotTakesEverySpelling(t *testing.T) {
	m := newCatalog(t)
	ct.Answers{
		Found:   []string{"t", "S.T", m.name + ".S.t", m.name + ".information_schema.tables"},
		Missing: []string{"typo", "s.typo", m.name + ".s.typo"},
		Unknown: []string{"system.runtime.nodes", "s.`t$partitions`"},
	}.Check(t, ct.Conf("trino", "url", m.url+"/s"))
}

func TestLiveNoSpellingEscapesTheLists(t *testing.T) {
	m := newCatalog(t, "CREATE TABLE $.s.pay (id integer)")
	pay := []string{"pay", "S.pay", m.name + ".s.PAY"}
	ct.Answers{Missing: pay}.Check(t, ct.Conf("trino", "url", m.url+"/s", "exclude_database_list", "s,information_schema"))
	ct.Answers{Found: []string{"t", m.name + ".s.t"}, Missing: pay}.
		Check(t, ct.Conf("trino", "url", m.url+"/s", "include_database_list", "s", "include_table_list", "s.t"))
}
