package binder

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
	"sqlpath.example/sqlpath.git/internal/trinoclient"
)

const parallelLooks = 4

// Trino binds a stock Trino server that has catalog.management=dynamic.
type Trino struct{ Client *trinoclient.Client }

// Observe implements [Binder].
func (t Trino) Observe(ctx context.Context, versionsOf []string) (*registry.Observation, error) {
	look, err := t.observe(ctx, versionsOf)
	if err != nil {
		return nil, fmt.Errorf("cannot look at Trino: %w", err)
	}
	return look, nil
}

func (t Trino) observe(ctx context.Context, versionsOf []string) (*registry.Observation, error) {
	look := &registry.Observation{At: time.Now().UTC().Truncate(time.Second), Catalogs: map[string]registry.Sighting{}}
	rows, err := t.Client.Query(ctx, "SELECT catalog_name, connector_name FROM system.metadata.catalogs")
	if err != nil {
		return nil, err
	}
	if look.Environment, err = t.Client.Environment(ctx); err != nil {
		return nil, err
	}
	sightings := make([]*registry.Sighting, len(rows))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLooks)
	for i, row := range rows {
		group.Go(func() (err error) {
			if len(row) != 2 {
				return errors.New("its list of catalogs has other columns than were asked for")
			}
			sightings[i] = &registry.Sighting{Connector: row[1]}
			if slices.Contains(versionsOf, row[0]) {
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

// inspect returns nil if the catalog has gone since it was listed.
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

// Create implements [Binder].
func (t Trino) Create(ctx context.Context, e registry.Entry) error {
	if err := e.CheckSendable(); err != nil {
		return &Refusal{Message: err.Error()}
	}
	return t.send(ctx, createStatement(e), e)
}

// Drop implements [Binder].
func (t Trino) Drop(ctx context.Context, name string) error {
	return t.send(ctx, dropStatement(name), registry.Entry{Name: name})
}

func (t Trino) send(ctx context.Context, statement string, about registry.Entry) error {
	err := t.Client.Exec(ctx, statement)
	if refusal, ok := errors.AsType[*trinoclient.Error](err); ok {
		message, _, _ := strings.Cut(about.Scrub(refusal.Message), "\n=====") // A legend of Java classes follows.
		return &Refusal{
			Message: "Trino refused: " + strings.Join(strings.Fields(strings.ReplaceAll(message, "\x00", " ")), " "),
			Taken:   refusal.Name == "ALREADY_EXISTS",
		}
	}
	if err != nil {
		return fmt.Errorf("no answer from Trino about catalog %q: %w", about.Name, err)
	}
	return nil
}

// Statements implements [Binder].
func (Trino) Statements(action Action, e registry.Entry) []string {
	switch action {
	case Drop:
		return []string{dropStatement(e.Name)}
	case Update:
		return []string{dropStatement(e.Name), createStatement(e)}
	}
	return []string{createStatement(e)}
}

func dropStatement(name string) string {
	return "DROP CATALOG IF EXISTS " + trinoclient.Identifier(name)
}

// createStatement leaves the connector bare, since Trino would take quotes as
// part of its name. The registry holds only connectors that are plain words.
func createStatement(e registry.Entry) string {
	statement := "CREATE CATALOG " + trinoclient.Identifier(e.Name) + " USING " + e.Connector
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
