package cli

import (
	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/internal/inventory"
	"sqlpath.example/sqlpath.git/internal/report"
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
			if err := a.checkFormat(report.Text, report.JSON); err != nil {
				return err
			}
			entries, err := inventory.Of(cmd.Context(), &a.starter, a.settings, names)
			if err != nil {
				return err
			}
			failed := connects && !inventory.Connect(cmd.Context(), entries)
			if err := a.output().Catalogs(entries); err != nil || !failed {
				return err
			}
			return errCannotRun
		},
	}
	cmd.Flags().BoolVar(&connects, "connect", false, "ask each catalog for its schemas, and exit 2 if one fails")
	return cmd
}
