package registry

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

//go:embed migrations/*.sql
var migrations embed.FS

// The classes of advisory locks. Writers share one lock; an apply's second key is its cluster's.
const (
	writeLock = 0x73716c70
	applyLock = writeLock + 1
)

// postgres is a store that connects for each call.
type postgres struct {
	config  *pgx.ConnConfig
	cluster string
	// held is the connection that holds the apply lock, within Exclusively.
	held *pgx.Conn
}

func openPostgres(url string) (Store, error) {
	config, err := pgx.ParseConfig(withCAInForce(url))
	if err != nil { // The driver's message quotes the URL, and may miss the password in a malformed one.
		return nil, errors.New("the registry's URL is not valid: use postgres://USER@HOST:PORT/DATABASE, " +
			"with the special characters of any password percent-encoded, and only parameters and files that libpq would accept")
	}
	if unmet := cmp.Or(props.TakeLibpqSecurity(config.RuntimeParams), otherAddress(config)); unmet != "" {
		return nil, fmt.Errorf("sqlpath does not support the setting %s, and will not connect to the registry without it", unmet)
	}
	if err := takeClientSettings(config); err != nil {
		return nil, err
	}
	cluster := cmp.Or(config.RuntimeParams["cluster"], "default")
	delete(config.RuntimeParams, "cluster")
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	return postgres{config: config, cluster: cluster}, nil
}

// takeClientSettings applies libpq's settings for the client that the driver would send to the server, which rejects them.
func takeClientSettings(config *pgx.ConnConfig) error {
	p := props.Properties(config.RuntimeParams)
	enabled, enabledErr := p.Int("keepalives", 1, 0)
	idle, idleErr := p.Int("keepalives_idle", 0, 0)
	interval, intervalErr := p.Int("keepalives_interval", 0, 0)
	count, countErr := p.Int("keepalives_count", 0, 0)
	dialer := &net.Dialer{KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable: enabled != 0, Idle: time.Duration(idle) * time.Second, Interval: time.Duration(interval) * time.Second, Count: count,
	}}
	config.DialFunc = dialer.DialContext
	p.SetDefault("application_name", p["fallback_application_name"])
	// The last two have no effect: each call has a timeout, and the hosts are tried in order.
	for key := range strings.FieldsSeq("keepalives keepalives_idle keepalives_interval keepalives_count fallback_application_name tcp_user_timeout load_balance_hosts") {
		delete(p, key)
	}
	return cmp.Or(enabledErr, idleErr, intervalErr, countErr)
}

// withCAInForce makes a CA mean a verified server. Under the default mode the driver would ignore it.
func withCAInForce(url string) string {
	hasMode := strings.Contains(url, "sslmode=") || os.Getenv("PGSSLMODE") != ""
	if hasMode || !strings.Contains(url, "sslrootcert=") {
		return url
	}
	return url + "&sslmode=verify-ca"
}

// otherAddress names a setting by which libpq would sign in at another address than the driver does, or is "".
func otherAddress(config *pgx.ConnConfig) string {
	switch {
	case config.RuntimeParams["hostaddr"] != "":
		return "hostaddr"
	case os.Getenv("PGHOSTADDR") != "":
		return "PGHOSTADDR"
	}
	return ""
}

func (p postgres) String() string {
	return "postgres://" + net.JoinHostPort(p.config.Host, strconv.Itoa(int(p.config.Port))) + "/" + p.config.Database
}

// connect gives one cause of a failure, where the driver lists one for each attempt.
func (p postgres) connect(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		lines := strings.Split(err.Error(), "\n\t")
		return nil, errors.New(lines[len(lines)-1])
	}
	return conn, nil
}

func (p postgres) transaction(ctx context.Context, options pgx.TxOptions, work func(context.Context, pgx.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn := p.held
	if conn == nil {
		var err error
		conn, err = p.connect(ctx)
		if err != nil {
			return blame(p, err)
		}
		defer conn.Close(ctx)
	}
	return blame(p, pgx.BeginTxFunc(ctx, conn, options, func(tx pgx.Tx) error { return work(ctx, tx) }))
}

func (p postgres) Read(ctx context.Context) (state *State, err error) {
	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	err = p.transaction(ctx, snapshot, func(ctx context.Context, tx pgx.Tx) error {
		found, err := inspectLayout(ctx, tx)
		if err == nil {
			state, err = readTables(ctx, tx, p.cluster, found)
		}
		return err
	})
	return state, err
}

func (p postgres) CheckExists(ctx context.Context) error {
	return p.transaction(ctx, pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(ctx context.Context, tx pgx.Tx) error {
		found, err := inspectLayout(ctx, tx)
		if err != nil {
			return err
		}
		if !found.hasEntries {
			return missingError("the database has no registry tables")
		}
		var hasCluster bool
		err = tx.QueryRow(ctx, "SELECT "+thisCluster+" IS NOT NULL", p.cluster).Scan(&hasCluster)
		if err == nil && !hasCluster {
			return missingError(fmt.Sprintf("it has no cluster %q", p.cluster))
		}
		return err
	})
}

func (p postgres) Write(ctx context.Context, decide func(*State) (Change, error)) error {
	return p.transaction(ctx, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1, 0)", writeLock); err != nil {
			return err
		}
		if err := migrate(ctx, tx); err != nil {
			return err
		}
		state, err := readTables(ctx, tx, p.cluster, layout{format: format, hasEntries: true})
		if err != nil {
			return err
		}
		change, err := decide(state)
		if err != nil {
			return err
		}
		return writeTables(ctx, tx, p.cluster, change)
	})
}

func (p postgres) Exclusively(ctx context.Context, work func(Store) error) error {
	wait, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := p.connect(wait)
	if err != nil {
		return blame(p, err)
	}
	defer conn.Close(ctx) // This releases the lock.
	if _, err := conn.Exec(wait, "SELECT pg_advisory_lock($1, hashtext($2))", applyLock, p.cluster); err != nil {
		if ctx.Err() == nil && wait.Err() != nil {
			err = errBusy
		}
		return blame(p, err)
	}
	p.held = conn
	return work(p)
}

func (p postgres) Guard(ctx context.Context, _ *State, name string, work func(*State) error) error {
	var now *State
	err := p.transaction(ctx, pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(ctx context.Context, tx pgx.Tx) (err error) {
		now, err = readEntries(ctx, tx, p.cluster, layout{format: format, hasEntries: true}, []string{name})
		return err
	})
	if err != nil {
		return err
	}
	return work(now)
}

// layout is what a database holds. Baleia's has entries and no format.
type layout struct {
	format     int
	hasEntries bool
}

func inspectLayout(ctx context.Context, tx pgx.Tx) (found layout, err error) {
	// Unlike to_regclass, pg_class is read in the transaction's own snapshot.
	const tables = `
		SELECT count(*) FILTER (WHERE relname = 'sqlpath_migrations') > 0,
		       count(*) FILTER (WHERE relname = 'trino_catalog_registry') > 0
		FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
		WHERE nspname = ANY (current_schemas(false))`
	var migrated bool
	if err := tx.QueryRow(ctx, tables).Scan(&migrated, &found.hasEntries); err != nil || !migrated {
		return found, err
	}
	err = tx.QueryRow(ctx, "SELECT coalesce(max(version), 0) FROM sqlpath_migrations").Scan(&found.format)
	if found.format > format {
		return found, newerFormat(found.format)
	}
	return found, err
}

func migrate(ctx context.Context, tx pgx.Tx) error {
	found, err := inspectLayout(ctx, tx)
	if err != nil {
		return err
	}
	for version := found.format + 1; version <= format; version++ {
		script, err := migrations.ReadFile(fmt.Sprintf("migrations/%d.sql", version))
		if err == nil {
			_, err = tx.Exec(ctx, string(script))
		}
		if err == nil {
			_, err = tx.Exec(ctx, "INSERT INTO sqlpath_migrations (version) VALUES ($1)", version)
		}
		if err != nil {
			return fmt.Errorf("migration %d: %w", version, err)
		}
	}
	return nil
}
