package hive

import (
	"context"
	"errors"

	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/socket"
)

// table is as much of the metastore's Table as sqlpath reads. The ids of its
// fields, here and below, are those of hive_metastore.thrift.
type table struct {
	Name, Database, Type       string
	Columns, PartitionKeys     []column
	InputFormat                string
	SerdeParameters            props.Properties
	Parameters                 props.Properties
	OriginalText, ExpandedText string
}

func (t *table) codec() codec {
	return record(fields{
		1: text(&t.Name), 2: text(&t.Database),
		7: record(fields{
			1: list(&t.Columns, (*column).codec), 3: text(&t.InputFormat), 7: record(fields{3: textMap(&t.SerdeParameters)}),
		}),
		8: list(&t.PartitionKeys, (*column).codec), 9: textMap(&t.Parameters),
		10: text(&t.OriginalText), 11: text(&t.ExpandedText), 12: text(&t.Type),
	})
}

type column struct{ Name, Type, Comment string }

func (c *column) codec() codec {
	return record(fields{1: text(&c.Name), 2: text(&c.Type), 3: text(&c.Comment)})
}

type function struct {
	Name, Database, Class string
	Resources             []string
}

func (f *function) codec() codec {
	uri := func(s *string) codec { return record(fields{2: text(s)}) }
	return record(fields{1: text(&f.Name), 2: text(&f.Database), 3: text(&f.Class), 8: list(&f.Resources, uri)})
}

// client makes the calls that read a metastore.
type client struct {
	pool *socket.Pool[*conn]
	// catalog is one of the metastore's own catalogs, from Hive 3 on; empty for its default.
	catalog string
}

func (c *client) call(ctx context.Context, r request) error {
	return c.pool.Do(ctx, func(ctx context.Context, conn *conn) error { return conn.call(ctx, r) })
}

// qualified names a database for the methods that have no argument for a catalog.
func (c *client) qualified(database string) codec {
	if c.catalog != "" {
		database = "@" + c.catalog + "#" + database
	}
	return text(&database)
}

func (c *client) names(ctx context.Context, method string, arguments fields) (names []string, err error) {
	err = c.call(ctx, request{method: method, arguments: arguments, result: list(&names, text)})
	return names, err
}

func (c *client) databases(ctx context.Context) ([]string, error) {
	if c.catalog != "" {
		return c.names(ctx, "get_databases", fields{1: c.qualified("")})
	}
	return c.names(ctx, "get_all_databases", nil)
}

func (c *client) database(ctx context.Context, name string) (stored, comment string, err error) {
	err = c.call(ctx, request{
		method: "get_database", arguments: fields{1: c.qualified(name)}, result: record(fields{1: text(&stored), 2: text(&comment)}), missing: 1,
	})
	return stored, comment, err
}

func (c *client) tableNames(ctx context.Context, database string) ([]string, error) {
	return c.names(ctx, "get_all_tables", fields{1: c.qualified(database)})
}

func (c *client) viewNames(ctx context.Context, database string) ([]string, error) {
	return c.names(ctx, "get_tables_by_type", fields{1: c.qualified(database), 2: text(new("*")), 3: text(new(viewType))})
}

func (c *client) functionNames(ctx context.Context, database string) ([]string, error) {
	return c.names(ctx, "get_functions", fields{1: c.qualified(database), 2: text(new("*"))})
}

// capabilities claims to handle insert-only tables, which Hive 3 otherwise refuses to describe.
func capabilities() codec {
	const insertOnlyTables = 2
	return record(fields{1: list(&[]int32{insertOnlyTables}, number)})
}

// inCatalog adds the catalog to a request that has a field for it.
func (c *client) inCatalog(id int16, f fields) fields {
	if c.catalog != "" {
		f[id] = text(&c.catalog)
	}
	return fields{1: record(f)}
}

func (c *client) table(ctx context.Context, database, name string) (*table, error) {
	t := &table{}
	err := c.call(ctx, request{
		method: "get_table_req", arguments: c.inCatalog(4, fields{1: text(&database), 2: text(&name), 3: capabilities()}),
		result: record(fields{1: t.codec()}), missing: 2,
	})
	if errors.Is(err, errNoMethod) { // before Hive 2.3
		err = c.call(ctx, request{
			method: "get_table", arguments: fields{1: text(&database), 2: text(&name)}, result: t.codec(), missing: 2,
		})
	}
	return t, err
}

func (c *client) tables(ctx context.Context, database string, names []string) (tables []table, err error) {
	err = c.call(ctx, request{
		method:    "get_table_objects_by_name_req",
		arguments: c.inCatalog(4, fields{1: text(&database), 2: list(&names, text), 3: capabilities()}),
		result:    record(fields{1: list(&tables, (*table).codec)}),
	})
	return tables, err
}

func (c *client) function(ctx context.Context, database, name string) (*function, error) {
	f := &function{}
	return f, c.call(ctx, request{
		method: "get_function", arguments: fields{1: c.qualified(database), 2: text(&name)}, result: f.codec(), missing: 2,
	})
}
