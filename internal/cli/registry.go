package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// registryCommands returns the subcommands of "catalog" that work on --registry.
func (a *app) registryCommands() []*cobra.Command {
	return []*cobra.Command{
		a.addCommand(), a.updateCommand(), a.renameCommand(), a.dropCommand(), a.statusCommand(), a.applyCommand(),
	}
}

// requireRegistry reports a --registry that is not there, which would pass for an empty one.
func requireRegistry(ctx context.Context, s workspace.Settings) error {
	if s.Registry == "" {
		return nil
	}
	store, err := registry.Open(s.Registry)
	if err != nil {
		return usagef("%w", err)
	}
	return store.CheckExists(ctx)
}

// openRegistry opens --registry for one of its own commands. Only add may create it.
func (a *app) openRegistry(ctx context.Context, dryRun, mayCreate bool) (registry.Store, error) {
	if err := a.checkFormat(report.Text, report.JSON); err != nil {
		return nil, err
	}
	store, err := registry.Open(a.settings.Registry)
	if err != nil {
		return nil, usagef("%w", err)
	}
	if !mayCreate {
		err = store.CheckExists(ctx)
	}
	if dryRun {
		store = registry.DryRun(store)
	}
	return store, err
}

// catalogNames is the Args of a command that starts with n names, and may take properties.
func catalogNames(n int, properties bool) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		hasSurplus := len(args) > n && !properties
		// No argument is quoted: one that is out of place may be a password.
		if len(args) < n || hasSurplus || slices.ContainsFunc(args[:n], isAssignment) {
			return usagef("expected: %s %s", cmd.Parent().CommandPath(), cmd.Use)
		}
		return nil
	}
}

func isAssignment(argument string) bool { return strings.Contains(argument, "=") }
