// Package mysql reads the metadata of a server that speaks MySQL's protocol: MySQL, MariaDB or Doris.
package mysql

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/go-sql-driver/mysql"

	"sqlpath.example/sqlpath.git/internal/remote/budget"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/socket"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
)

// Open returns the catalog of the server in the property url. It does not connect.
func Open(p props.Properties) (*sqldb.Catalog, error) {
	u, urlErr := sqldb.ParseURL(p, "3306", "mysql", "mariadb")
	limits, limitsErr := p.Limits()
	if err := cmp.Or(urlErr, limitsErr); err != nil {
		return nil, err
	}
	config := mysql.NewConfig()
	config.Net, config.DBName, config.Logger = "tcp", u.Database(), &mysql.NopLogger{}
	config.InterpolateParams = true // Doris cannot prepare these statements
	if err := cmp.Or(prepareSignIn(config, u.Options), secure(config, u)); err != nil {
		return nil, err
	}
	pool := socket.NewPool("MySQL at "+strings.Join(u.Hosts, ","), limits, func(ctx context.Context, dial socket.Dial) (connection, error) {
		return socket.FirstOf(ctx, u.Hosts, func(ctx context.Context, host string) (connection, error) {
			return connect(ctx, config.Clone(), host, dial)
		})
	})
	return sqldb.New(&server{pool: pool, database: u.Database()}, p), nil
}

type driverConn interface {
	io.Closer
	driver.QueryerContext
}

type connection struct {
	driverConn
	width *widthGuard
}

func connect(ctx context.Context, config *mysql.Config, host string, dial socket.Dial) (connection, error) {
	config.Addr, config.DialFunc = host, dial
	if config.TLS != nil {
		config.TLS.ServerName, _, _ = net.SplitHostPort(host)
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return connection{}, err
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return connection{}, signInError(err, config)
	}
	width, err := guardWidth(conn)
	if err != nil {
		return connection{}, errors.Join(err, conn.Close())
	}
	return connection{conn.(driverConn), width}, nil
}

// null stands for NULL in a row. No name or type can be this text.
const null = "\x00"

func (s *server) query(ctx context.Context, width int, sql string, arguments ...string) (rows sqldb.Rows, err error) {
	values := make([]driver.NamedValue, len(arguments))
	for i, argument := range arguments {
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: argument}
	}
	err = s.pool.Do(ctx, func(ctx context.Context, c connection) error {
		result, err := c.QueryContext(ctx, sql, values)
		if err != nil {
			return cmp.Or(c.width.refusal, classify(err))
		}
		rows, err = readRows(result, s.pool.Budget())
		if err != nil {
			return err // closing the result would read the rest of it; the pool drops the connection
		}
		return result.Close()
	})
	if err != nil {
		return nil, err
	}
	return sqldb.Checked(rows, width)
}

func readRows(result driver.Rows, b *budget.Budget) (rows sqldb.Rows, err error) {
	values := make([]driver.Value, len(result.Columns()))
	for err = result.Next(values); err == nil; err = result.Next(values) {
		row := make([]string, len(values))
		for i, value := range values {
			switch value := value.(type) {
			case nil:
				row[i] = null
			case []byte:
				row[i] = string(value)
			default:
				row[i] = fmt.Sprint(value)
			}
		}
		if err := rows.Add(b, row); err != nil {
			return nil, err
		}
	}
	if errors.Is(err, io.EOF) {
		return rows, nil
	}
	return nil, err
}
