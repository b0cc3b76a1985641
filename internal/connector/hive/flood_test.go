package hive_test

import (
	"encoding/binary"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/connector/hive"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/path"
)

// Pieces of a reply in Thrift's binary form. A field is its type and then its id.
const (
	tableReply = "\x80\x01\x00\x02\x00\x00\x00\x0dget_table_req\x00\x00\x00\x01" + "\x0c\x00\x00" + "\x0c\x00\x01"
	columnList = tableReply + "\x0c\x00\x07" + "\x0f\x00\x01\x0c"
	parameters = tableReply + "\x0d\x00\x09\x0b\x0b"
)

func size(n int) string { return string(binary.BigEndian.AppendUint32(nil, uint32(n))) }

func text(s string) string { return size(len(s)) + s }

func TestFloods(t *testing.T) {
	const schemaStart, schemaEnd = `{"type":"struct","fields":[`, `{}]}`
	for name, pattern := range map[string]string{
		"empty columns": columnList + size(ct.FloodBytes) + "«\x00»\x00\x00\x00\x00",
		"one long type": columnList + size(1) + "\x0b\x00\x02" + size(ct.FloodBytes+len("struct<>")) + "struct<«a:int,»>\x00\x00\x00\x00\x00",
		"parameters":    parameters + size(ct.FloodBytes/13) + "«" + size(5) + "#" + size(0) + "»",
		"Spark's schema": parameters + size(1) + text("spark.sql.sources.schema") +
			size(ct.FloodBytes+len(schemaStart+schemaEnd)) + schemaStart + "«{},»" + schemaEnd + "\x00\x00\x00",
	} {
		t.Run(name, func(t *testing.T) {
			address := ct.Listen(t, func(conn net.Conn) {
				_, _ = conn.Read(make([]byte, 1024))
				ct.Flood(conn, pattern)
			})
			c := openAt(t, address, props.Properties{props.TimeoutKey: "5m"})
			ct.RefusesCheaply(t, "too large", func() error {
				_, err := c.Load(t.Context(), catalog.Relations, path.Name{"s", "t"})
				return err
			})
		})
	}
}

func TestTheWidestTableLoads(t *testing.T) {
	table := plainTable("s")
	table.Columns = make([]hive.Column, 100_000)
	for i := range table.Columns {
		table.Columns[i] = hive.Column{Name: "c", Type: "array<int>"}
	}
	store := &hive.Store{Tables: []hive.Table{table}}
	loaded, err := openAt(t, ct.Listen(t, store.Serve), props.Properties{}).Load(t.Context(), catalog.Relations, path.Name{"s", "t"})
	require.NoError(t, err)
	assert.Equal(t, len(table.Columns), len(loaded.Columns))
}
