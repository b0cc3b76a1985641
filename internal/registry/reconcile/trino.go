package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/remote/trinoclient"
)

const (
	parallelLooks = 4
	listCatalogs  = "SELECT catalog_name, connector_name FROM system.metadata.catalogs"
)

// Trino is a stock Trino server that has catalog.management=dynamic.
type Trino struct{ Client *trinoclient.Client }

// Observe implements [Engine].
func (t Trino) Observe(ctx context.Context, versionsOf []string) (_ *registry.Observation, err error) {
	defer sayCannotLook(&err)
	look := &registry.Observation{At: time.Now().UTC().Truncate(time.Second), Catalogs: map[string]registry.Sighting{}}
	rows, err := t.Client.Query(ctx, listCatalogs)
	if err != nil {
		return nil, err
	}
	look.Environment, err = t.Client.Environment(ctx)
	if err != nil {
		return nil, err
	}
	coordinator, err := t.Client.Coordinator(ctx)
	if err != nil {
		return nil, err
	}
	look.Cluster = registry.Cluster{Address: t.Client.Address(), Node: coordinator.Node, Process: coordinator.Process}
	versionsOf = slices.Sorted(slices.Values(versionsOf))
	sightings := make([]*registry.Sighting, len(rows))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLooks)
	for i, row := range rows {
		group.Go(func() (err error) {
			if len(row) != 2 {
				return errors.New("its list of catalogs has other columns than were asked for")
			}
			sightings[i] = &registry.Sighting{Connector: row[1]}
			if _, asked := slices.BinarySearch(versionsOf, row[0]); asked {
				sightings[i], err = t.inspect(ctx, row[0], row[1])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, seen := range sightings {
		if seen != nil {
			look.Catalogs[rows[i][0]] = *seen
		}
	}
	return look, nil
}

// Inspect implements [Engine]. A version that was expected implies the connector.
func (t Trino) Inspect(ctx context.Context, name string, expected registry.Binding) (_ *registry.Sighting, err error) {
	defer sayCannotLook(&err)
	seen, err := t.inspect(ctx, name, "")
	if err != nil || seen == nil {
		return nil, err
	}
	for _, claim := range []*registry.Claim{expected.Claim, expected.Next} {
		if claim.Has(seen.Version) {
			seen.Connector = claim.Connector
			return seen, nil
		}
	}
	rows, err := t.Client.Query(ctx, listCatalogs+" WHERE catalog_name = "+trinoclient.Literal(name))
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if len(row) == 2 && row[0] == name {
			seen.Connector = row[1]
			return seen, nil
		}
	}
	return nil, nil
}

func sayCannotLook(err *error) {
	if *err != nil {
		*err = fmt.Errorf("cannot look at Trino: %w", *err)
	}
}

// inspect returns nil if there is no such catalog.
func (t Trino) inspect(ctx context.Context, name, connector string) (*registry.Sighting, error) {
	version, err := t.Client.CatalogVersion(ctx, name)
	refusal, refused := errors.AsType[*trinoclient.Error](err)
	switch {
	case !refused:
		return &registry.Sighting{Connector: connector, Version: version}, err
	case refusal.Name == "CATALOG_NOT_FOUND":
		return nil, nil
	case refusal.Name == "CATALOG_UNAVAILABLE":
		return &registry.Sighting{Connector: connector, Failed: true}, nil
	case slices.Contains([]string{"PERMISSION_DENIED", "NOT_SUPPORTED", "TABLE_NOT_FOUND"}, refusal.Name):
		return &registry.Sighting{Connector: connector}, nil
	}
	return nil, fmt.Errorf("catalog %q: %w", name, err)
}

// Create implements [Engine].
func (t Trino) Create(ctx context.Context, e registry.Entry) error {
	if err := e.CheckSendable(); err != nil {
		return &StepError{Message: err.Error()}
	}
	return t.send(ctx, createStatement(e), e)
}

// Drop implements [Engine].
func (t Trino) Drop(ctx context.Context, name string) error {
	return t.send(ctx, dropStatement(name), registry.Entry{Name: name})
}

func (t Trino) send(ctx context.Context, statement string, about registry.Entry) error {
	err := t.Client.Exec(ctx, statement)
	if refusal, ok := errors.AsType[*trinoclient.Error](err); ok {
		message, _, _ := strings.Cut(about.Scrub(refusal.Message), "\n=====") // A legend of Java classes follows.
		return &StepError{
			Message: "Trino refused: " + strings.Join(strings.Fields(strings.ReplaceAll(message, "\x00", " ")), " "),
			Taken:   refusal.Name == "ALREADY_EXISTS",
		}
	}
	if err != nil {
		return fmt.Errorf("no answer from Trino about catalog %q: %w", about.Name, err)
	}
	return nil
}

// Statements implements [Engine].
func (Trino) Statements(action Action, e registry.Entry) []string {
	switch action {
	case Drop:
		return []string{dropStatement(e.Name)}
	case Update:
		trial := trialOf(e)
		return []string{createStatement(trial), dropStatement(trial.Name), dropStatement(e.Name), createStatement(e)}
	}
	return []string{createStatement(e)}
}

func dropStatement(name string) string {
	return "DROP CATALOG IF EXISTS " + catalogIdentifier(name)
}

// reservedWords are those of Trino's SQL that cannot be a bare name.
var reservedWords = strings.Fields(`
	alter and as auto between by case cast constraint create cross cube current_catalog current_date current_path current_role
	current_schema current_time current_timestamp current_user deallocate delete describe distinct drop else end escape except
	execute exists extract false for from full group grouping having if in inner insert intersect into is join json_array
	json_exists json_object json_query json_table json_value left like listagg localtime localtimestamp natural normalize not null
	on or order outer prepare recursive right rollup select skip table then trim true uescape union unnest using values when where with`)

// catalogIdentifier quotes a name only if it must: until 2024 Trino took the quotes for part of it.
func catalogIdentifier(name string) string {
	if registry.IsName(name) && !slices.Contains(reservedWords, name) {
		return name
	}
	return trinoclient.Identifier(name)
}

// createStatement leaves the connector bare, since Trino would take quotes as
// part of its name. The registry holds only connectors that are plain words.
func createStatement(e registry.Entry) string {
	statement := "CREATE CATALOG " + catalogIdentifier(e.Name) + " USING " + e.Connector
	properties := e.EngineProperties()
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		pairs = append(pairs, trinoclient.Identifier(key)+" = "+trinoclient.Literal(properties[key]))
	}
	if pairs == nil {
		return statement
	}
	return statement + " WITH (" + strings.Join(pairs, ", ") + ")"
}
