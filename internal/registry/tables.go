package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// thisCluster is the id of the cluster that the first parameter names.
const thisCluster = "(SELECT id FROM trino_clusters WHERE name = $1)"

func readTables(ctx context.Context, tx pgx.Tx, cluster string, found layout) (*State, error) {
	if !found.hasEntries {
		return newState(), nil
	}
	state, err := readEntries(ctx, tx, cluster, found, nil)
	if err != nil {
		return nil, err
	}
	if found.format == 0 {
		return state, nil
	}
	var ledger []byte
	err = tx.QueryRow(ctx, "SELECT coalesce((SELECT ledger FROM sqlpath_ledgers WHERE cluster_id = "+thisCluster+"), '{}')", cluster).Scan(&ledger)
	if err != nil {
		return nil, err
	}
	state.Ledger, err = decodeLedger(ledger)
	if err != nil {
		state.LedgerError = unreadableLedger("its row in sqlpath_ledgers", err)
	}
	return state, nil
}

// readEntries reads the entries with these names, or with nil all.
func readEntries(ctx context.Context, tx pgx.Tx, cluster string, found layout, names []string) (*State, error) {
	notesOfRow := "NULL::jsonb"
	if found.format > 0 {
		notesOfRow = "(SELECT notes FROM sqlpath_notes n WHERE (n.cluster_id, n.catalog_name) = (r.cluster_id, r.catalog_name))"
	}
	rows, _ := tx.Query(ctx, `
		SELECT catalog_name, connector_name, properties, `+notesOfRow+`,
		       CASE sync_status WHEN 'error' THEN coalesce(sync_error, 'no reason given') ELSE '' END
		FROM trino_catalog_registry r
		WHERE enabled AND ($2::text[] IS NULL OR catalog_name = ANY ($2)) AND cluster_id = `+thisCluster, cluster, names)
	stored, err := pgx.CollectRows(rows, pgx.RowToStructByPos[row])
	if err != nil {
		return nil, err
	}
	state := newState()
	for _, r := range stored {
		if entry, err := r.entry(); err != nil {
			state.Corrupt[r.Name] = fmt.Errorf("its row in trino_catalog_registry: %w", err)
		} else {
			state.Entries[r.Name] = entry
		}
	}
	return state, nil
}

type row struct {
	Name, Connector   string
	Properties, Notes []byte
	Fault             string
}

func (r row) entry() (Entry, error) {
	if err := checkName(r.Name); err != nil {
		return Entry{}, err
	}
	var nullable map[string]*string
	if json.Unmarshal(r.Properties, &nullable) != nil || nullable == nil {
		return Entry{}, errors.New("the properties are not a JSON object of strings")
	}
	values := map[string]string{}
	for key, value := range nullable {
		if value == nil {
			return Entry{}, fmt.Errorf("property %q is null", key)
		}
		values[key] = *value
	}
	var n notes
	if r.Notes != nil && json.Unmarshal(r.Notes, &n) != nil {
		return Entry{}, errors.New("the notes in sqlpath_notes are not valid")
	}
	entry, err := join(r.Name, r.Connector, values, n)
	entry.Fault = r.Fault
	return entry, err
}

// writeTables never sets sync_status, sync_error or updated_by = 'trino':
// those are the engine's word.
func writeTables(ctx context.Context, tx pgx.Tx, cluster string, change Change) error {
	statements := []statement{{sql: "INSERT INTO trino_clusters (name) SELECT $1::text WHERE " + thisCluster + " IS NULL"}}
	if change.Ledger != nil {
		statements = append(statements, statement{`
			INSERT INTO sqlpath_ledgers (cluster_id, ledger) VALUES (` + thisCluster + `, $2)
			ON CONFLICT (cluster_id) DO UPDATE SET ledger = excluded.ledger`, []any{change.Ledger}})
	}
	if change.Remove != "" { // The row stays, as Trino's plugin expects, but not its secrets.
		statements = append(statements, statement{`
			UPDATE trino_catalog_registry
			SET enabled = false, properties = '{}', catalog_version = NULL, updated_by = 'baleia', updated_at = now()
			WHERE catalog_name = $2 AND cluster_id = ` + thisCluster, []any{change.Remove}},
			statement{"DELETE FROM sqlpath_notes WHERE catalog_name = $2 AND cluster_id = " + thisCluster, []any{change.Remove}})
	}
	if e := change.Put; e != nil {
		values, n := e.split()
		statements = append(statements, statement{`
			INSERT INTO trino_catalog_registry (cluster_id, catalog_name, connector_name, properties, catalog_version)
			VALUES (` + thisCluster + `, $2, $3, $4, $5)
			ON CONFLICT (cluster_id, catalog_name) DO UPDATE
			SET connector_name = excluded.connector_name, properties = excluded.properties,
			    catalog_version = excluded.catalog_version, enabled = true, updated_by = 'baleia', updated_at = now()`,
			[]any{e.Name, e.Connector, values, e.Version()}}, statement{`
			INSERT INTO sqlpath_notes (cluster_id, catalog_name, notes) VALUES (` + thisCluster + `, $2, $3)
			ON CONFLICT (cluster_id, catalog_name) DO UPDATE SET notes = excluded.notes`, []any{e.Name, n}})
	}
	for _, s := range statements {
		if _, err := tx.Exec(ctx, s.sql, append([]any{cluster}, s.arguments...)...); err != nil {
			return err
		}
	}
	return nil
}

// statement takes the cluster's name as $1, and then its arguments.
type statement struct {
	sql       string
	arguments []any
}
