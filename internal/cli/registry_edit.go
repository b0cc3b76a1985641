package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/report"
)

// entryChange is one of the commands that change an entry.
type entryChange struct {
	// done is the command's name in the past tense.
	done string
	// excuse, if its flag is set, is the refusal that counts as success.
	excuse  registry.Code
	excused bool
	run     func(store registry.Store, args []string) (registry.Entry, error)
}

func (a *app) entryCommand(cmd *cobra.Command, change *entryChange) *cobra.Command {
	dryRun := cmd.Flags().Bool("dry-run", false, "check the change and show it, but do not make it")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		store, err := a.openRegistry(cmd.Context(), *dryRun, cmd.Name() == "add")
		if err != nil {
			return err
		}
		result := report.EntryChange{Action: cmd.Name(), Done: change.done, Name: args[0], DryRun: *dryRun}
		result.Entry, err = change.run(store, args)
		refusal, isRefused := errors.AsType[*registry.Refusal](err)
		switch {
		case isRefused && change.excused && refusal.Code == change.excuse:
			result.Excused = refusal
		case isRefused:
			return cmp.Or(a.output().Refusal(refusal), a.refused(cmd, refusal))
		case err != nil:
			return err
		}
		return a.output().EntryChange(result)
	}
	return cmd
}

// refused makes a finding of what could have worked in another state of the registry.
func (a *app) refused(cmd *cobra.Command, refusal *registry.Refusal) error {
	if refusal.Code == registry.CodeInvalid || refusal.Code == registry.CodeReserved {
		return refusal
	}
	a.complain(cmd, refusal)
	return errFindings
}

func parseProperties(pairs []string) (map[string]string, error) {
	properties := map[string]string{}
	for i, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return nil, usagef("property %d is not key=value", i+1)
		}
		if _, twice := properties[key]; twice {
			return nil, usagef("property %q is given twice", key)
		}
		properties[key] = value
	}
	return properties, nil
}

func (a *app) addCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME --connector TYPE [key=value...]",
		Short: "Add a catalog to the registry",
		Long: `Add a catalog to the registry, in Trino's names for connectors and properties.

Give a secret by reference: '${ENV:NAME}', '@baleia-secret[env:NAME]',
'@baleia-secret[file:NAME]' or '@baleia-secret[CATALOG:KEY]'.`,
		Example: `  sqlpath catalog add lake --registry catalogs --connector iceberg \
    iceberg.catalog.type=rest iceberg.rest-catalog.uri=https://lake.example.com

  sqlpath catalog add shop --registry catalogs --connector postgresql \
    connection-url=jdbc:postgresql://db:5432/shop connection-user=reader \
    'connection-password=${ENV:SHOP_PASSWORD}'`,
		Args: catalogNames(1, true),
	}
	connector := cmd.Flags().String("connector", "", "Trino's connector `type`, such as iceberg, hive, postgresql or mysql")
	comment := cmd.Flags().String("comment", "", "`text` that describes the catalog")
	change := &entryChange{done: "added", excuse: registry.CodeExists}
	cmd.Flags().BoolVar(&change.excused, "if-not-exists", false, "succeed, and change nothing, if the name is taken")
	completeWith(cmd, "connector", "iceberg", "hive", "postgresql", "mysql")
	change.run = func(store registry.Store, args []string) (registry.Entry, error) {
		properties, err := parseProperties(args[1:])
		if err != nil {
			return registry.Entry{}, err
		}
		named := cmp.Or(*connector, properties[registry.ConnectorKey])
		if named == "" {
			return registry.Entry{}, usagef("--connector is required")
		}
		if properties[registry.ConnectorKey] == named {
			delete(properties, registry.ConnectorKey)
		}
		entry := registry.Entry{Name: args[0], Connector: strings.ReplaceAll(named, "-", "_"), Properties: properties, Comment: *comment}
		return registry.Add(cmd.Context(), store, entry)
	}
	return a.entryCommand(cmd, change)
}

func (a *app) updateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update NAME [key=value...]",
		Short: "Change a catalog's properties in the registry",
		Long:  "Set some of a catalog's properties, and keep the rest. Its connector cannot change.",
		Example: `  sqlpath catalog update shop --registry catalogs connection-user=analyst
  sqlpath catalog update lake --registry catalogs --unset iceberg.rest-catalog.prefix`,
		Args: catalogNames(1, true),
	}
	var edit registry.Edit
	cmd.Flags().StringArrayVar(&edit.Unset, "unset", nil, "remove the property with this `key`; repeatable")
	comment := cmd.Flags().String("comment", "", "`text` that replaces the comment")
	return a.entryCommand(cmd, &entryChange{done: "updated", run: func(store registry.Store, args []string) (e registry.Entry, err error) {
		edit.Set, err = parseProperties(args[1:])
		if err != nil {
			return e, err
		}
		if cmd.Flags().Changed("comment") {
			edit.Comment = comment
		}
		if len(edit.Set)+len(edit.Unset) == 0 && edit.Comment == nil {
			return e, usagef("nothing to change: give key=value, --unset or --comment")
		}
		return registry.Update(cmd.Context(), store, args[0], edit)
	}})
}

func (a *app) renameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rename NAME NEW_NAME",
		Short:   "Rename a catalog in the registry",
		Long:    "Rename a catalog, which keeps its source.\nThe next apply drops the old name in Trino, once the new one is confirmed.",
		Example: "  sqlpath catalog rename shop store --registry catalogs",
		Args:    catalogNames(2, false),
	}
	return a.entryCommand(cmd, &entryChange{done: "renamed", run: func(store registry.Store, args []string) (registry.Entry, error) {
		return registry.Rename(cmd.Context(), store, args[0], args[1])
	}})
}

func (a *app) dropCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "drop NAME",
		Short:   "Remove a catalog from the registry",
		Long:    "Remove a catalog from the registry. The next apply drops it in Trino, if sqlpath made it there.",
		Example: "  sqlpath catalog drop shop --registry catalogs",
		Args:    catalogNames(1, false),
	}
	change := &entryChange{done: "dropped", excuse: registry.CodeNotFound, run: func(store registry.Store, args []string) (registry.Entry, error) {
		return registry.Entry{}, registry.Drop(cmd.Context(), store, args[0])
	}}
	cmd.Flags().BoolVar(&change.excused, "if-exists", false, "succeed if there is no such catalog")
	return a.entryCommand(cmd, change)
}
