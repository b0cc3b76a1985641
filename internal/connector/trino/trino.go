// Package trino reads the metadata of a Trino cluster, or of one of its catalogs.
package trino

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/naming"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
	"sqlpath.example/sqlpath.git/internal/remote/trinoclient"
	"sqlpath.example/sqlpath.git/path"
)

type server struct {
	client *trinoclient.Client
	// home is the URL's catalog and schema, if it has them. They complete a short name.
	home path.Name
}

func (s *server) Close() error { return s.client.Close() }

func (*server) Traits() catalog.Traits {
	return catalog.Traits{Views: true, Functions: true, TableFunctions: true, Case: catalog.LowerCase}
}

func (s *server) Naming(context.Context) (naming.Rules, error) {
	// Connectors answer for orders$partitions, and some for orders@VERSION.
	rules := naming.Rules{SuffixMarks: "$@"}
	if len(s.home) > 0 {
		rules.Prefix, rules.OtherPrefixes, rules.SearchPath = s.home[0], true, s.home[1:]
	}
	return rules, nil
}

// schemaOf returns the catalog and schema that a namespace stands for, or nil.
func (s *server) schemaOf(namespace path.Name) path.Name {
	if missing := 2 - len(namespace); missing >= 0 && missing <= len(s.home) {
		return slices.Concat(s.home[:missing], namespace)
	}
	return nil
}

func (s *server) query(ctx context.Context, width int, sql string) (sqldb.Rows, error) {
	rows, err := s.client.Query(ctx, sql)
	refusal, _ := errors.AsType[*trinoclient.Error](err)
	switch {
	case err == nil:
		return sqldb.Checked(rows, width)
	case refusal != nil && (refusal.Name == "TABLE_NOT_FOUND" || refusal.Name == "SCHEMA_NOT_FOUND"):
		return nil, catalog.ErrNotFound
	case refusal != nil && refusal.Name == "CATALOG_NOT_FOUND":
		// The lack of the URL's own catalog is a fault in the configuration.
		if len(s.home) == 0 || !strings.Contains(refusal.Message, "'"+s.home[0]+"'") {
			return nil, catalog.ErrNotFound
		}
	}
	return nil, err
}

func quoted(parts ...string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = trinoclient.Identifier(part)
	}
	return strings.Join(texts, ".")
}

func (s *server) Namespaces(ctx context.Context, parent path.Name) ([]string, error) {
	var sql string
	switch under := slices.Concat(s.home[:min(len(s.home), 1)], parent); len(under) {
	case 0:
		sql = "SHOW CATALOGS"
	case 1:
		sql = "SHOW SCHEMAS FROM " + quoted(under...)
	default:
		return nil, nil
	}
	rows, err := s.query(ctx, 1, sql)
	return rows.Names(), err
}

const relationsQuery = `SELECT table_name, if(table_type = 'VIEW', 'view', 'table') FROM %s.information_schema.tables WHERE table_schema = %s`

func (s *server) Entries(ctx context.Context, class catalog.Class, namespace path.Name) ([]catalog.Entry, error) {
	schema := s.schemaOf(namespace)
	if schema == nil {
		return nil, nil
	}
	if class == catalog.Relations {
		rows, err := s.query(ctx, 2, fmt.Sprintf(relationsQuery, quoted(schema[0]), trinoclient.Literal(schema[1])))
		return rows.Entries(), err
	}
	functions, err := s.functions(ctx, schema)
	var entries []catalog.Entry
	for name, function := range functions {
		entries = append(entries, catalog.Entry{Name: name, Kind: function.Kind})
	}
	return entries, err
}

func (s *server) Object(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	schema := s.schemaOf(name.Parent())
	if schema == nil {
		return nil, catalog.ErrNotFound
	}
	if class == catalog.Relations {
		return s.relation(ctx, schema, name)
	}
	functions, err := s.functions(ctx, schema)
	if err != nil {
		return nil, err
	}
	function := functions[name.Last()]
	if function == nil {
		return nil, catalog.ErrNotFound
	}
	function.Name = name
	return function, nil
}

// detailsQuery gives a row for each column, and one without a name for the relation itself.
const detailsQuery = `SELECT column_name, is_nullable, column_default IS NOT NULL FROM %[1]s.information_schema.columns WHERE %[2]s
	UNION ALL SELECT '', table_type, false FROM %[1]s.information_schema.tables WHERE %[2]s`

// relation starts with SHOW COLUMNS: a miss then costs Trino little, and
// information_schema is silent about what is forbidden, broken or hidden.
func (s *server) relation(ctx context.Context, schema, name path.Name) (*catalog.Object, error) {
	columns, err := s.query(ctx, 2, "SHOW COLUMNS FROM "+quoted(schema.Child(name.Last())...))
	if err != nil {
		return nil, err
	}
	where := "table_schema = " + trinoclient.Literal(schema[1]) + " AND table_name = " + trinoclient.Literal(name.Last())
	rows, err := s.query(ctx, 3, fmt.Sprintf(detailsQuery, quoted(schema[0]), where))
	if err != nil {
		return nil, err
	}
	object, details := &catalog.Object{Kind: catalog.Table, Name: name}, map[string]catalog.Column{}
	for _, row := range rows {
		details[row[0]] = catalog.Column{NotNull: row[1] == "NO", HasDefault: row[2] == "true"}
		if row[1] == "VIEW" {
			object.Kind = catalog.View
		}
	}
	types := s.client.Budget()
	for _, row := range columns {
		if err := types.SpendType(row[1]); err != nil {
			return nil, err
		}
		column := details[row[0]]
		column.Name, column.Type = row[0], sparkType(row[1], 0)
		if len(row) > 3 {
			column.Comment = row[3]
		}
		object.Columns = append(object.Columns, column)
	}
	return object, nil
}

// functions gives no signatures: Trino tells neither the parameters' names nor which may repeat or be left out.
func (s *server) functions(ctx context.Context, schema path.Name) (map[string]*catalog.Object, error) {
	rows, err := s.query(ctx, 4, "SHOW FUNCTIONS FROM "+quoted(schema...))
	if err == nil && len(rows) == 0 { // also the answer for a catalog that is missing
		_, err = s.query(ctx, 1, "SHOW SCHEMAS FROM "+quoted(schema[0])+" LIKE ''")
	}
	functions := map[string]*catalog.Object{}
	for _, row := range rows {
		name, kind := strings.ToLower(row[0]), catalog.Function
		if row[3] == "table" && functions[name] == nil {
			kind = catalog.TableFunction
		}
		functions[name] = &catalog.Object{Kind: kind}
	}
	return functions, err
}
