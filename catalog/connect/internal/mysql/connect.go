// Package mysql reads the metadata of a server that speaks MySQL's protocol: MySQL, MariaDB or Doris.
package mysql

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/go-sql-driver/mysql"

	"sqlpath.example/sqlpath.git/catalog/connect/internal/sqldb"
	"sqlpath.example/sqlpath.git/catalog/connect/internal/wire"
	"sqlpath.example/sqlpath.git/internal/props"
)

// Open returns the catalog of the server in the property url. It does not connect.
func Open(p props.Properties) (*sqldb.Catalog, error) {
	u, urlErr := sqldb.ParseURL(p, "3306", "mysql", "mariadb")
	limits, limitsErr := wire.LimitsOf(p)
	if err := cmp.Or(urlErr, limitsErr); err != nil {
		return nil, err
	}
	config := mysql.NewConfig()
	config.User, config.Passwd, config.DBName = u.Options["user"], u.Options["password"], u.Database()
	config.Net, config.Logger = "tcp", &mysql.NopLogger{}
	config.InterpolateParams = true // Doris cannot prepare these statements
	if err := secure(config, u); err != nil {
		return nil, err
	}
	pool := wire.NewPool("MySQL at "+strings.Join(u.Hosts, ","), limits, func(ctx context.Context, dial wire.Dial) (connection, error) {
		return wire.FirstOf(ctx, u.Hosts, func(ctx context.Context, host string) (connection, error) {
			return connect(ctx, config.Clone(), host, dial)
		})
	})
	return sqldb.New(&server{pool: pool, database: u.Database()}, p), nil
}

// secure applies the TLS options of MySQL's and MariaDB's JDBC drivers.
func secure(config *mysql.Config, u *sqldb.URL) error {
	options := u.Options
	trust, err := props.Properties{props.CAFileKey: options.First(props.CAFileKey, "serversslcert")}.TLS()
	if err != nil {
		return err
	}
	if trust == nil && options.First("trustcertificatekeystoreurl", "truststore") != "" {
		return fmt.Errorf("a Java trust store cannot be read: set the property %s to its certificates, as PEM", props.CAFileKey)
	}
	mode := sslMode(u, trust != nil)
	config.TLS = cmp.Or(trust, &tls.Config{MinVersion: tls.VersionTLS12})
	switch mode {
	case "disabled", "disable":
		config.TLS = nil
	case "preferred":
		config.TLS.InsecureSkipVerify, config.AllowFallbackToPlaintext = true, true
	case "required", "trust":
		config.TLS.InsecureSkipVerify = true
	case "verify-ca":
		config.TLS.InsecureSkipVerify, config.TLS.VerifyConnection = true, verifyChain(config.TLS.RootCAs)
	case "verify-identity", "verify-full":
		config.AllowCleartextPasswords = true // LDAP and PAM need it, and only the right server can read it
	default:
		return fmt.Errorf("the option sslMode is %q, not DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY", mode)
	}
	return nil
}

func sslMode(u *sqldb.URL, hasCA bool) string {
	switch options := u.Options; {
	case options["sslmode"] != "":
		return strings.ReplaceAll(strings.ToLower(options["sslmode"]), "_", "-")
	case options.Bool("verifyservercertificate"):
		return "verify-ca"
	case hasCA:
		return "verify-identity"
	case strings.EqualFold(options["usessl"], "false"):
		return "disabled"
	case options.Bool("usessl") && u.Scheme == "mariadb" && !options.Bool("trustservercertificate"):
		return "verify-identity"
	case options.Bool("requiressl") || options.Bool("trustservercertificate"):
		return "required"
	}
	return "preferred"
}

// verifyChain checks who signed a certificate, but not the name in it.
func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(options)
		return err
	}
}

type connection interface {
	io.Closer
	driver.QueryerContext
}

func connect(ctx context.Context, config *mysql.Config, host string, dial wire.Dial) (connection, error) {
	config.Addr, config.DialFunc = host, dial
	if config.TLS != nil {
		config.TLS.ServerName, _, _ = net.SplitHostPort(host)
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	conn, err := connector.Connect(ctx)
	if errors.Is(err, mysql.ErrUnknownPlugin) {
		return nil, errors.New("the account needs an authentication plugin that sqlpath does not support, such as Kerberos")
	}
	if err != nil {
		return nil, err
	}
	return conn.(connection), nil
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
			return classify(err)
		}
		rows, err = readRows(result)
		return cmp.Or(err, result.Close())
	})
	if err != nil {
		return nil, err
	}
	return sqldb.Checked(rows, width)
}

func readRows(result driver.Rows) (rows sqldb.Rows, err error) {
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
		rows = append(rows, row)
	}
	if errors.Is(err, io.EOF) {
		return rows, nil
	}
	return nil, err
}
