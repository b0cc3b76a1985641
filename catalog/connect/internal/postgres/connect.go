// Package postgres reads the metadata of a PostgreSQL database.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"sqlpath.example/sqlpath.git/catalog/connect/internal/sqldb"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/wire"
	"sqlpath.example/sqlpath.git/internal/props"
)

const goodbyeTimeout = time.Second

// Open returns the catalog of the database in the property url. It does not connect.
func Open(p props.Properties) (*sqldb.Catalog, error) {
	u, urlErr := sqldb.ParseURL(p, "5432", "postgresql", "postgres")
	limits, limitsErr := wire.LimitsOf(p)
	_, trustErr := p.TLS()
	if err := cmp.Or(urlErr, limitsErr, trustErr); err != nil {
		return nil, err
	}
	config, err := configOf(u, limits)
	if err != nil {
		return nil, err
	}
	pool := wire.NewPool("PostgreSQL at "+strings.Join(u.Hosts, ","), limits, func(ctx context.Context, dial wire.Dial) (connection, error) {
		config := config.Copy()
		config.DialFunc = pgconn.DialFunc(dial)
		conn, err := pgconn.ConnectConfig(ctx, config)
		return connection{conn}, connectError(err)
	})
	return sqldb.New(&server{pool: pool}, p), nil
}

func configOf(u *sqldb.URL, limits wire.Limits) (*pgconn.Config, error) {
	var hosts, ports []string
	for _, address := range u.Hosts {
		host, port, _ := net.SplitHostPort(address)
		hosts, ports = append(hosts, host), append(ports, port)
	}
	var settings strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for key, value := range map[string]string{
		"host": strings.Join(hosts, ","), "port": strings.Join(ports, ","), "dbname": u.Database(), "user": u.Options["user"],
		"sslmode": sslMode(u.Options), "sslrootcert": u.Options.First(props.CAFileKey, "sslrootcert"),
		"sslcert": u.Options["sslcert"], "sslkey": u.Options["sslkey"],
		"application_name": cmp.Or(u.Options.First("applicationname", "application_name"), "sqlpath"),
		"search_path":      u.Options.First("currentschema", "search_path"), "options": u.Options["options"],
		"client_encoding": "UTF8",
	} {
		if value != "" {
			fmt.Fprintf(&settings, "%s='%s' ", key, quote.Replace(value))
		}
	}
	// The passwords stay out of the text, which the driver's errors repeat.
	config, err := pgconn.ParseConfigWithOptions(settings.String(), pgconn.ParseConfigOptions{
		GetSSLPassword: func(context.Context) string { return u.Options["sslpassword"] },
	})
	if err != nil {
		return nil, fmt.Errorf("the property url: %w", cmp.Or(errors.Unwrap(err), err))
	}
	config.Password = cmp.Or(u.Options["password"], config.Password)
	if len(hosts) > 1 {
		config.ConnectTimeout = limits.Timeout / time.Duration(len(hosts))
	}
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		frontend := pgproto3.NewFrontend(r, w)
		frontend.SetMaxBodyLen(limits.MaxReply) // it allocates whatever length a message claims
		return frontend
	}
	return config, nil
}

// sslMode follows the JDBC driver, for which ssl=true means a verified server.
func sslMode(options props.Properties) string {
	switch {
	case options["sslmode"] != "":
		return options["sslmode"]
	case options[props.CAFileKey] != "":
		return "verify-full"
	case !options.Bool("ssl"):
		return ""
	case strings.HasSuffix(options["sslfactory"], ".NonValidatingFactory"):
		return "require"
	}
	return "verify-full"
}

// connectError puts on one line what the driver reports for each attempt, with TLS and without.
func connectError(err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal
	}
	if strings.Contains(err.Error(), "no GSSAPI provider") {
		return errors.New("the server demands Kerberos, which sqlpath does not support")
	}
	attempts := strings.Split(cmp.Or(errors.Unwrap(err), err).Error(), "\n")
	for i, attempt := range attempts {
		if _, cause, ok := strings.Cut(attempt, "): "); ok { // after the host, given twice
			attempts[i] = cause
		}
	}
	return errors.New(strings.Join(slices.Compact(attempts), "; "))
}

type connection struct{ *pgconn.PgConn }

func (c connection) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), goodbyeTimeout)
	defer cancel()
	return c.PgConn.Close(ctx)
}

// query uses the unnamed statement, which also works through PgBouncer.
func (s *server) query(ctx context.Context, width int, sql string, arguments ...string) (rows sqldb.Rows, err error) {
	values := make([][]byte, len(arguments))
	for i, argument := range arguments {
		values[i] = append([]byte{}, argument...)
	}
	err = s.pool.Do(ctx, func(ctx context.Context, c connection) error {
		result := c.ExecParams(ctx, sql, values, nil, nil, nil)
		for rows = nil; result.NextRow(); {
			row := make([]string, len(result.Values()))
			for i, value := range result.Values() {
				row[i] = string(value)
			}
			rows = append(rows, row)
		}
		_, err := result.Close()
		return err
	})
	if err != nil {
		return nil, err
	}
	return sqldb.Checked(rows, width)
}
