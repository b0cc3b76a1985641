package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/catalog/connect"
	"sqlpath.example/sqlpath.git/internal/catalogconf"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// The origins that only a session has.
const (
	builtIn  connect.Origin = "built-in"
	fromInit connect.Origin = "init"
)

func (a *app) catalogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "catalog",
		Short:   "List, snapshot and serve catalogs, and keep a registry of them",
		Example: "  sqlpath catalog list --properties-file spark-defaults.conf",
		Args:    noSuchCommand,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.listCommand(), a.snapshotCommand(), a.serveCommand())
	cmd.AddCommand(a.registryCommands()...)
	return cmd
}

// sessionCatalogs returns the named catalogs, or all, as the init files leave them.
func (a *app) sessionCatalogs(ctx context.Context, s workspace.Settings, names []string, options ...resolve.Option) ([]connect.Entry, error) {
	s.InitOpensCatalogs = true
	start, err := a.starter.Start(ctx, s, resolve.Setup)
	if err != nil {
		return nil, err
	}
	// What the init files left unknown is, for a listing, not there.
	session, err := start.Session.With(append(options, resolve.WithMode(resolve.Replay))...)
	if err != nil {
		return nil, err
	}
	opened := map[string]connect.Entry{}
	for _, entry := range start.Catalogs.Entries() {
		opened[entry.Name] = entry
	}
	all := slices.DeleteFunc(session.Catalogs(), func(name string) bool { return name == "system" })
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, usagef("there is no catalog %s, only %s", name, strings.Join(all, ", "))
		}
	}
	var entries []connect.Entry
	for _, name := range all {
		entry, ok := opened[name]
		if !ok {
			entry = describeOwn(session, name)
		}
		if entry.Catalog = session.Catalog(name); len(names) == 0 || slices.Contains(names, name) {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// describeOwn describes a catalog that the session made for itself.
func describeOwn(session *resolve.Session, name string) connect.Entry {
	entry := connect.Entry{Name: name, Origin: fromInit}
	if defined, ok := session.Catalog(name).(interface{ Definition() catalog.Definition }); ok {
		entry.Type, entry.Comment = defined.Definition().Type, defined.Definition().Comment
	}
	if name == catalogconf.SessionCatalog {
		entry.Type, entry.Origin = catalogconf.MemoryType, builtIn
	} else if _, configured := session.Conf(catalogconf.Prefix + name); configured {
		entry.Origin = connect.FromConf
	}
	return entry
}

type catalogRecord struct {
	Type      string         `json:"type"`
	Name      string         `json:"name"`
	Connector string         `json:"connector"`
	Origin    connect.Origin `json:"origin"`
	Address   string         `json:"address,omitempty"`
	Comment   string         `json:"comment,omitempty"`
	Problem   string         `json:"problem,omitempty"`
}

func (a *app) listCommand() *cobra.Command {
	var connects bool
	cmd := &cobra.Command{
		Use:   "list [NAME...]",
		Short: "List the catalogs, and say where each came from",
		Example: `  sqlpath catalog list --properties-file spark-defaults.conf

  # Also try each catalog's server and credentials
  sqlpath catalog list --properties-file spark-defaults.conf --connect`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := a.checkFormat("text", "json"); err != nil {
				return err
			}
			entries, err := a.sessionCatalogs(cmd.Context(), a.settings, names)
			if err != nil {
				return err
			}
			return a.list(cmd.Context(), entries, connects)
		},
	}
	cmd.Flags().BoolVar(&connects, "connect", false, "ask each catalog for its schemas, and exit 2 if one fails")
	return cmd
}

func (a *app) list(ctx context.Context, entries []connect.Entry, connects bool) (outcome error) {
	rows := [][]report.Cell{cells(report.Bold, "NAME", "TYPE", "ORIGIN", "ADDRESS", "NOTE")}
	for _, entry := range entries {
		if connects && entry.Problem == nil {
			_, entry.Problem = entry.Catalog.List(ctx, catalog.Namespaces, nil)
		}
		if connects && entry.Problem != nil && !errors.Is(entry.Problem, catalog.ErrUnknown) {
			outcome = errCannotRun
		}
		r := catalogRecord{"catalog", entry.Name, entry.Type, entry.Origin, entry.Address, entry.Comment, ""}
		note := entry.Comment
		if entry.Problem != nil {
			r.Problem, note = entry.Problem.Error(), entry.Problem.Error()
		}
		rows = append(rows, cells(report.Plain, r.Name, r.Connector, string(r.Origin), r.Address, note))
		if a.format == "json" {
			if err := report.NewEncoder(a.stdout).Encode(r); err != nil {
				return err
			}
		}
	}
	if a.format == "text" {
		printer(a.stdout).Grid("", rows)
	}
	return outcome
}

func cells(style report.Style, texts ...string) []report.Cell {
	row := make([]report.Cell, len(texts))
	for i, text := range texts {
		row[i] = report.Cell{Style: style, Text: text}
	}
	return row
}
