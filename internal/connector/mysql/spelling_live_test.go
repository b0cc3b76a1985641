package mysql_test

import (
	"strings"
	"testing"

	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
)

const twoTables = "CREATE TABLE orders (id int); CREATE TABLE pay (id int)"

func TestLiveSnapshotTakesEverySpelling(t *testing.T) {
	d := newDatabase(t, twoTables)
	ct.Answers{
		Found:   []string{"orders", d.name + ".orders", "information_schema.tables", "INFORMATION_SCHEMA.Tables"},
		Missing: []string{"ORDERS", d.name + ".ORDERS", strings.ToUpper(d.name) + ".orders", "information_schema.typo", "typo.t"},
	}.Check(t, ct.Conf(ct.JDBCClass, "url", d.url))
}

func TestLiveSnapshotOfAServerThatIgnoresCase(t *testing.T) {
	d := newDatabaseOn(t, "MARIADBLOWER", twoTables)
	ct.Answers{
		Found:   []string{"ORDERS", d.name + ".Orders", strings.ToUpper(d.name) + ".orders", "information_schema.tables"},
		Missing: []string{"TYPO", strings.ToUpper(d.name) + ".typo"},
	}.Check(t, ct.Conf(ct.JDBCClass, "url", d.url))
}

func TestLiveSnapshotDoesNotCallAForbiddenTableMissing(t *testing.T) {
	d := newDatabase(t, twoTables)
	d.exec("CREATE USER " + d.name + "; GRANT SELECT ON orders TO " + d.name)
	t.Cleanup(func() { d.exec("DROP USER " + d.name) })
	ct.Answers{
		Found:   []string{"orders", d.name + ".orders"},
		Unknown: []string{"pay", d.name + ".pay", "mysql.user"},
	}.Check(t, ct.Conf(ct.JDBCClass, "url", "jdbc:mysql://"+d.host+"/"+d.name, "user", d.name))
}

func TestLiveNoSpellingEscapesTheLists(t *testing.T) {
	for _, server := range []string{"MARIADB", "MARIADBLOWER"} {
		t.Run(server, func(t *testing.T) {
			d := newDatabaseOn(t, server, twoTables)
			upper := strings.ToUpper(d.name)
			pay := []string{"pay", "PAY", d.name + ".pay", upper + ".pay", upper + ".Pay"}
			ct.Answers{Missing: append(pay, "INFORMATION_SCHEMA.tables")}.
				Check(t, ct.Conf("mysql", "url", d.url, "exclude_database_list", d.name+",information_schema,sys,performance_schema"))
			ct.Answers{Found: []string{"orders", d.name + ".orders"}, Missing: pay}.
				Check(t, ct.Conf("mysql", "url", d.url, "include_database_list", d.name, "include_table_list", d.name+".orders"))
		})
	}
}

func TestLiveListsFollowAServerThatIgnoresCase(t *testing.T) {
	d := newDatabaseOn(t, "MARIADBLOWER", twoTables)
	upper := strings.ToUpper(d.name)
	ct.Answers{Found: []string{"orders", "ORDERS", d.name + ".orders", upper + ".Orders"}, Missing: []string{"pay", d.name + ".pay"}}.
		Check(t, ct.Conf("mysql", "url", d.url, "include_database_list", upper, "include_table_list", upper+".Orders"))
}
