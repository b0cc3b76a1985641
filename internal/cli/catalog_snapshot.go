package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/catalog/snapshot"
	"sqlpath.example/sqlpath.git/internal/connector/plan"
	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

type snapshotRecord struct {
	Type     string `json:"type"`
	File     string `json:"file"`
	Catalogs int    `json:"catalogs"`
	Objects  int    `json:"objects"`
	// Kept names the catalogs that the file held already, and that were not refreshed.
	Kept []string `json:"kept,omitempty"`
}

func (a *app) snapshotCommand() *cobra.Command {
	var out string
	var options snapshot.Options
	cmd := &cobra.Command{
		Use:   "snapshot --out FILE [NAME...]",
		Short: "Save what the catalogs hold, to resolve against offline",
		Long: `Save what the named catalogs hold, or all, together with what the init files make.
The file has no secrets, and --snapshot FILE then stands in for the servers.

An existing FILE keeps the catalogs that are not refreshed. Nothing is written if a
catalog fails, or if FILE is not a snapshot. This command does not take --snapshot.`,
		Example: `  sqlpath catalog snapshot --properties-file spark-defaults.conf --out catalogs.json
  sqlpath check --properties-file spark-defaults.conf --snapshot catalogs.json sql/

  # Refresh one catalog, and keep the others
  sqlpath catalog snapshot --properties-file spark-defaults.conf --out catalogs.json lake`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := a.checkFormat("text", "json"); err != nil {
				return err
			}
			switch {
			case out == "":
				return usagef("--out is needed: the file to write, or - for standard output")
			case options.Parallel < 1:
				return usagef("--jobs %d: expected at least 1", options.Parallel)
			case a.settings.Snapshot != "":
				return usagef("--snapshot would stand in for the servers, so nothing would be refreshed: give the file as --out alone")
			}
			return a.takeSnapshot(cmd.Context(), names, out, options)
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "the `file` to write, or - for standard output")
	cmd.Flags().IntVarP(&options.Parallel, "jobs", "j", 8, "how many calls to make at once")
	return cmd
}

func (a *app) takeSnapshot(ctx context.Context, names []string, out string, options snapshot.Options) error {
	file, err := openSnapshotFile(out)
	if err != nil {
		return err
	}
	catalogs, err := a.catalogsToSave(ctx, names, file)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	var objects atomic.Int64
	progress := report.NewProgress(a.stderr, "objects", -1)
	options.Keep = file.snapshot
	options.Progress = func() { objects.Add(1); progress.Add(1) }
	err = snapshot.Write(ctx, &text, catalogs, options)
	progress.Clear()
	if err != nil {
		return err
	}
	if out == "-" {
		_, err = text.WriteTo(a.stdout)
		return err
	}
	if err := file.Replace(text.Bytes(), 0o644); err != nil {
		return err
	}
	r := snapshotRecord{"snapshot", out, len(catalogs), int(objects.Load()), file.namesBeside(catalogs)}
	if a.format == "json" {
		return report.NewEncoder(a.stdout).Encode(r)
	}
	p := printer(a.stdout)
	p.Line("saved ", phrase.Count(r.Objects, "object"), " of ", phrase.Count(r.Catalogs, "catalog"), " in ", report.Escape(out))
	if r.Kept != nil {
		p.Line("kept, and not refreshed: ", report.Escape(strings.Join(r.Kept, ", ")))
	}
	return nil
}

// catalogsToSave returns the named catalogs, or all. It fails if one of them is known not to work.
func (a *app) catalogsToSave(ctx context.Context, names []string, file snapshotFile) ([]snapshot.Catalog, error) {
	s := a.settings
	s.MustBeSound = func(name string) bool { return len(names) == 0 || slices.Contains(names, name) }
	// Folding the names of spark_catalog is left to the session that reads the snapshot, as it is with a server.
	entries, err := a.sessionCatalogs(ctx, s, names, resolve.WithConf("spark.sql.caseSensitive", "true"))
	if err != nil {
		return nil, err
	}
	var catalogs []snapshot.Catalog
	for _, entry := range entries {
		if entry.Origin == builtIn && isUntouched(ctx, entry) {
			continue
		}
		// A plugin that sqlpath does not know is saved as unchecked, unless it was asked for by name.
		isForeign := errors.Is(entry.Problem, catalog.ErrUnknown) && !errors.Is(entry.Problem, plan.ErrMistypedClass)
		if entry.Problem != nil && (len(names) > 0 || !isForeign) {
			return nil, fmt.Errorf("catalog %s: %w", entry.Name, entry.Problem)
		}
		if err := file.checkReplacement(ctx, entry); err != nil {
			return nil, err
		}
		catalogs = append(catalogs, snapshot.Catalog{Name: entry.Name, Type: entry.Type, Catalog: entry.Catalog})
	}
	if catalogs == nil {
		return nil, usagef("there is nothing to save: give catalogs with --properties-file, --conf, --registry or --init")
	}
	return catalogs, nil
}

// isUntouched reports whether the built-in catalog has only its empty default schema.
func isUntouched(ctx context.Context, entry connect.Entry) bool {
	schemas, _ := entry.Catalog.List(ctx, catalog.Namespaces, nil) // held in memory, so it cannot fail
	relations, _ := entry.Catalog.List(ctx, catalog.Relations, path.Name{"default"})
	functions, _ := entry.Catalog.List(ctx, catalog.Functions, path.Name{"default"})
	return len(schemas) <= 1 && len(relations)+len(functions) == 0
}
