package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	atomicfile "github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/catalog/snapshot"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/path"
)

type snapshotRecord struct {
	Type     string `json:"type"`
	File     string `json:"file"`
	Catalogs int    `json:"catalogs"`
	Objects  int    `json:"objects"`
}

func (a *app) snapshotCommand() *cobra.Command {
	var out string
	var options snapshot.Options
	cmd := &cobra.Command{
		Use:   "snapshot --out FILE [NAME...]",
		Short: "Save what the catalogs hold, to resolve against offline",
		Long: `Save what the named catalogs hold, or all, together with what the init files make.
The file has no secrets, and --snapshot FILE then gives the same answers with no server.`,
		Example: `  sqlpath catalog snapshot --properties-file spark-defaults.conf --out catalogs.json
  sqlpath check --properties-file spark-defaults.conf --snapshot catalogs.json sql/`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := a.checkFormat("text", "json"); err != nil {
				return err
			}
			if out == "" {
				return usagef("--out is needed: the file to write, or - for standard output")
			} else if options.Parallel < 1 {
				return usagef("--jobs %d: expected at least 1", options.Parallel)
			}
			return a.takeSnapshot(cmd.Context(), names, out, options)
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "", "the `file` to write, or - for standard output")
	cmd.Flags().IntVarP(&options.Parallel, "jobs", "j", 8, "how many calls to make at once")
	return cmd
}

func (a *app) takeSnapshot(ctx context.Context, names []string, out string, options snapshot.Options) error {
	if err := checkDestination(out); err != nil {
		return err
	}
	entries, err := a.sessionCatalogs(ctx, a.settings, names)
	if err != nil {
		return err
	}
	var catalogs []snapshot.Catalog
	for _, entry := range entries {
		if entry.Origin != builtIn || !isUntouched(ctx, entry) {
			catalogs = append(catalogs, snapshot.Catalog{Name: entry.Name, Type: entry.Type, Catalog: entry.Catalog})
		}
	}
	if catalogs == nil {
		return usagef("there is nothing to save: give catalogs with --properties-file, --conf, --registry or --init")
	}
	var text bytes.Buffer
	var objects atomic.Int64
	progress := report.NewProgress(a.stderr, "objects", -1)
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
	if err := atomicfile.WriteFile(out, &text); err != nil {
		return fmt.Errorf("writing %s: %w", out, err)
	}
	r := snapshotRecord{"snapshot", out, len(catalogs), int(objects.Load())}
	if a.format == "json" {
		return report.NewEncoder(a.stdout).Encode(r)
	}
	printer(a.stdout).Line("saved ", report.Count(r.Objects, "object"), " of ", report.Count(r.Catalogs, "catalog"), " in ", report.Escape(out))
	return nil
}

// checkDestination fails before a long fetch, not after it, and keeps a rename from replacing a device.
func checkDestination(out string) error {
	if info, err := os.Stat(out); err == nil && !info.Mode().IsRegular() && out != "-" {
		return usagef("--out %s: not a regular file; - is standard output", out)
	}
	_, err := os.Stat(filepath.Dir(out))
	return err
}

// isUntouched reports whether the built-in catalog has only its empty default schema.
func isUntouched(ctx context.Context, entry connect.Entry) bool {
	schemas, _ := entry.Catalog.List(ctx, catalog.Namespaces, nil) // held in memory, so it cannot fail
	return len(schemas) <= 1 && !holdsAny(ctx, entry.Catalog, path.Name{"default"})
}
