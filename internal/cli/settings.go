package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/source"
)

// settings describe a starting session. The zero value is sqlpath's default,
// and an empty field is a flag that was not given.
type settings struct {
	propertiesFile string
	// defines and conf hold key=value; a later one beats an earlier one.
	defines, conf []string
	// project is the project file's share of the settings.
	project   projectShare
	initFiles []string
	// catalog and database become current once the init files have run. No flag sets catalog.
	catalog, database  string
	dialect            string
	snapshot, registry string
	secretsDir         string
	discovery          discoveryPolicy
	cache              catalog.CacheOptions
	// mustBeSound, if set, picks the registry's entries whose corruption is an error.
	mustBeSound func(name string) bool
	// initOpensCatalogs lets the init files open catalogs in any mode.
	initOpensCatalogs bool
	// onInit, if set, is shown each statement of the init files.
	onInit func(*report.Statement)
}

func (a *app) registerSharedFlags(root *cobra.Command) {
	flags, s := root.PersistentFlags(), &a.settings
	flags.StringArrayVar(&s.conf, "conf", nil, "a Spark setting, as `key=value`; repeatable")
	flags.StringVar(&s.propertiesFile, "properties-file", "", "Spark settings in a `file` such as spark-defaults.conf")
	flags.StringArrayVarP(&s.initFiles, "init", "i", nil, "a `file` of SQL to run first; repeatable")
	flags.StringVar(&s.database, "database", "", "the `schema` to start in")
	flags.StringArrayVarP(&s.defines, "define", "d", nil, "a variable for ${key}, as `key=value`; repeatable; also --hivevar")
	flags.StringVar(&a.format, "format", "text", "the output `format`: text or json")
	flags.StringVar(&s.dialect, "dialect", "", "the SQL `dialect`: spark (the default) or databricks")
	flags.StringVar(&s.snapshot, "snapshot", "", "read catalogs from a snapshot `file`")
	flags.StringVar(&s.registry, "registry", "", "read catalog definitions from a registry, `DIR|URL`")
	flags.StringVar(&s.secretsDir, "secrets-dir", "", "the `folder` of the registry's file references (or $SQLPATH_SECRETS_DIR)")
	s.discovery.register(flags)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "hivevar" {
			return "define"
		}
		return pflag.NormalizedName(name)
	})
	completeWith(root, "format", "text", "json")
	completeWith(root, "dialect", dialect.Names()...)
	completeWith(root, "database")
	completeWith(root, "define")
	completeWith(root, "conf")
}

// completeWith has shells offer these values for a flag, in place of file names.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// setting is a Spark setting, and the flag or file that gave it.
type setting struct{ key, value, origin string }

// sparkConf returns the value that holds for each key, in the order first given.
func (s settings) sparkConf() ([]setting, error) {
	all, err := fileSettings(s.propertiesFile)
	if err != nil {
		return nil, err
	}
	for _, given := range []struct {
		origin string
		pairs  []string
	}{
		{s.project.file + ":", s.project.variables}, {"--define", s.defines},
		{s.project.file + ":", s.project.conf}, {"--conf", s.conf},
	} {
		parsed, err := parseSettings(given.origin, given.pairs)
		if err != nil {
			return nil, err
		}
		all = append(all, parsed...)
	}
	return lastOfEach(all), nil
}

func fileSettings(name string) ([]setting, error) {
	if name == "" {
		return nil, nil
	}
	properties, err := source.ReadProperties(name)
	if err != nil {
		return nil, fmt.Errorf("--properties-file: %w", err)
	}
	var all []setting
	for _, p := range properties {
		all = append(all, setting{p.Key, p.Value, name + ":"})
	}
	return all, nil
}

// parseSettings splits the key=value arguments of a flag.
func parseSettings(flag string, pairs []string) ([]setting, error) {
	parsed := make([]setting, len(pairs))
	for i, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			// What follows the key is left out: it may be a password.
			shown := pair[:strings.IndexAny(pair+" ", " \t:=")]
			return nil, usagef("%s %s: expected key=value", flag, shown)
		}
		parsed[i] = setting{key, value, flag}
	}
	return parsed, nil
}

func lastOfEach(all []setting) []setting {
	var kept []setting
	index := map[string]int{}
	for _, s := range all {
		if i, seen := index[s.key]; seen {
			kept[i] = s
			continue
		}
		index[s.key] = len(kept)
		kept = append(kept, s)
	}
	return kept
}

// chosenDialect is nil if there is none of the name that was given.
func (s *settings) chosenDialect() *dialect.Dialect {
	return dialect.Named(cmp.Or(s.dialect, dialect.Spark.Name))
}
