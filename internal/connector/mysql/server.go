package mysql

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/remote/naming"
	"sqlpath.example/sqlpath.git/internal/remote/socket"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
	"sqlpath.example/sqlpath.git/path"
)

type server struct {
	pool *socket.Pool[connection]
	// database is the URL's, which holds the tables that are named without one.
	database string
}

// The server's error numbers.
const (
	noSuchDatabase    = 1049
	badTable          = 1051
	nameTooLong       = 1059
	badDatabaseName   = 1102
	badTableName      = 1103
	unnumbered        = 1105
	unknownTable      = 1109
	noSuchTable       = 1146
	invalidCharacters = 1300
	brokenView        = 1356
	noSuchDefiner     = 1449
)

// classify turns the server's words for "no such object" into a miss.
func classify(err error) error {
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return err
	}
	switch refusal.Number {
	case noSuchDatabase, badTable, nameTooLong, badDatabaseName, badTableName, unknownTable, noSuchTable, invalidCharacters:
		return catalog.ErrNotFound
	case unnumbered: // Doris says it only in words
		_, detail, _ := strings.Cut(refusal.Message, "detailMessage = ")
		if strings.HasPrefix(detail, "Unknown table") || strings.HasPrefix(detail, "Unknown database") {
			return catalog.ErrNotFound
		}
	}
	return err
}

func (s *server) Close() error { return s.pool.Close() }

func (*server) Traits() catalog.Traits {
	return catalog.Traits{Views: true, Functions: true, Procedures: true}
}

func (s *server) Naming(context.Context) (naming.Rules, error) {
	if s.database == "" {
		return naming.Rules{}, nil
	}
	return naming.Rules{SearchPath: []string{s.database}}, nil
}

func (s *server) Namespaces(ctx context.Context, parent path.Name) ([]string, error) {
	if len(parent) > 0 {
		return nil, nil
	}
	rows, err := s.query(ctx, 1, "SHOW DATABASES")
	return rows.Names(), err
}

// databaseOf returns "" if a namespace stands for no database.
func (s *server) databaseOf(namespace path.Name) string {
	switch len(namespace) {
	case 0:
		return s.database
	case 1:
		return namespace[0]
	}
	return ""
}

const (
	relationsQuery = `SELECT table_name, CASE WHEN table_type LIKE '%VIEW' THEN 'view' ELSE 'table' END, table_schema, table_comment
		FROM information_schema.tables WHERE table_schema = ?`
	routinesQuery = `SELECT routine_name, lower(routine_type), routine_schema, routine_comment
		FROM information_schema.routines WHERE routine_schema = ? AND routine_type = ?`
)

func routineType(class catalog.Class) string {
	if class == catalog.Procedures {
		return "PROCEDURE"
	}
	return "FUNCTION"
}

func (s *server) Entries(ctx context.Context, class catalog.Class, namespace path.Name) ([]catalog.Entry, error) {
	database := s.databaseOf(namespace)
	if database == "" {
		return nil, nil
	}
	sql, arguments := relationsQuery, []string{database}
	if class != catalog.Relations {
		sql, arguments = routinesQuery, append(arguments, routineType(class))
	}
	rows, err := s.query(ctx, 3, sql, arguments...)
	if len(namespace) > 0 {
		// information_schema may compare ignoring case and accents.
		rows = slices.DeleteFunc(rows, func(row []string) bool { return row[2] != database })
	}
	return rows.Entries(), err
}

func (s *server) Object(ctx context.Context, class catalog.Class, name path.Name) (*catalog.Object, error) {
	database := s.databaseOf(name.Parent())
	// Names are stored as utf8mb3, and comparing one with wider text is an error.
	if database == "" || strings.ContainsFunc(database+name.Last(), func(r rune) bool { return r > 0xFFFF }) {
		return nil, catalog.ErrNotFound
	}
	if class == catalog.Relations {
		return s.relation(ctx, database, name)
	}
	return s.routine(ctx, class, database, name)
}

// relation asks SHOW COLUMNS, which unlike information_schema tells a missing
// table from a forbidden one, and follows the server's own rule on case.
func (s *server) relation(ctx context.Context, database string, name path.Name) (*catalog.Object, error) {
	columns, err := s.query(ctx, 9, "SHOW FULL COLUMNS FROM "+path.Name{database, name.Last()}.Quoted())
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok && (refusal.Number == brokenView || refusal.Number == noSuchDefiner) {
		return &catalog.Object{Kind: catalog.View, Name: name}, nil
	}
	if err != nil {
		return nil, err
	}
	kinds, err := s.query(ctx, 4, relationsQuery+" AND table_name = ?", database, name.Last())
	if err != nil {
		return nil, err
	}
	object := &catalog.Object{Kind: catalog.Table, Name: name, Columns: columnsOf(columns)}
	if len(kinds) > 0 {
		exact := slices.IndexFunc(kinds, func(row []string) bool { return row[0] == name.Last() && row[2] == database })
		row := kinds[max(exact, 0)]
		object.Kind = catalog.Kind(row[1])
		if object.Kind == catalog.Table { // That of a view is only the word VIEW.
			object.Comment = textOf(row[3])
		}
	}
	return object, nil
}

func columnsOf(rows sqldb.Rows) []catalog.Column {
	var columns []catalog.Column
	for _, row := range rows {
		name, typ, nullable, fallback, extra := row[0], row[1], row[3], row[5], strings.ToLower(row[6])
		if strings.Contains(extra, "invisible") {
			continue // Spark learns a table's columns from SELECT *
		}
		columns = append(columns, catalog.Column{
			Name: name, Type: sparkType(typ), NotNull: strings.EqualFold(nullable, "no"), Comment: textOf(row[8]),
			HasDefault: fallback != null || strings.Contains(extra, "auto_increment") || strings.Contains(extra, "generated"),
		})
	}
	return columns
}

// textOf takes NULL for no text.
func textOf(cell string) string {
	if cell == null {
		return ""
	}
	return cell
}

// Position 0 is a function's result.
const parametersQuery = `SELECT specific_name, specific_schema, ordinal_position, parameter_name, dtd_identifier
	FROM information_schema.parameters WHERE specific_schema = ? AND routine_type = ? AND specific_name = ?
	ORDER BY ordinal_position`

// routine matches names exactly, as the traits say, although the server ignores their case.
func (s *server) routine(ctx context.Context, class catalog.Class, database string, name path.Name) (*catalog.Object, error) {
	found, err := s.query(ctx, 4, routinesQuery+" AND routine_name = ?", database, routineType(class), name.Last())
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(found, func(row []string) bool { return row[0] == name.Last() && row[2] == database })
	if at < 0 {
		return nil, catalog.ErrNotFound
	}
	parameters, err := s.query(ctx, 5, parametersQuery, database, routineType(class), name.Last())
	if err != nil {
		return nil, err
	}
	signature := &catalog.Signature{}
	for _, row := range parameters {
		switch {
		case row[0] != name.Last() || row[1] != database:
		case row[2] == "0":
			signature.Returns = sparkType(row[4])
		default:
			signature.Params = append(signature.Params, catalog.Column{Name: row[3], Type: sparkType(row[4])})
		}
	}
	if len(parameters) == 0 {
		signature = nil // none, or hidden from this user
	}
	return &catalog.Object{Kind: catalog.Kind(found[at][1]), Name: name, Comment: textOf(found[at][3]), Signature: signature}, nil
}
