package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/BurntSushi/toml"

	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// config is one reading of the configuration file. It does not change.
type config struct {
	DDL      string
	Settable []string
	Conf     map[string]string
	Users    map[string]policy

	// base has the catalogs and the defaults that every user's session gets.
	base *resolve.Session
}

// name is a full name in the configuration file.
type name path.Name

func (n *name) UnmarshalText(text []byte) error {
	parsed, err := parser.ParseName(string(text))
	*n = name(parsed)
	return err
}

func readConfig(ctx context.Context, file string) (*config, error) {
	c := &config{}
	meta, err := toml.DecodeFile(file, c)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 { // A mistyped deny must not pass for none.
		return nil, fmt.Errorf("%s: unknown key %s", file, unknown[0])
	}
	var options []resolve.Option
	for key, value := range c.Conf {
		options = append(options, resolve.WithConf(key, value))
	}
	c.base, err = resolve.NewSession(options...) // Add resolve.WithCatalog here for a live catalog.
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for user, p := range c.Users {
		for _, rule := range slices.Concat(p.Allow, p.Deny) {
			if c.base.Catalog(rule[0]) == nil {
				return nil, fmt.Errorf("%s: the rule %s of %s does not start with a catalog", file, path.Name(rule), user)
			}
		}
	}
	return c, runScript(ctx, c.base, filepath.Join(filepath.Dir(file), c.DDL))
}

func runScript(ctx context.Context, session *resolve.Session, file string) error {
	script, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	for _, span := range parser.Split(string(script)) {
		if _, err := session.Exec(ctx, string(script[span.Start:span.End])); err != nil {
			return fmt.Errorf("%s:%d: %w", file, span.Line, err)
		}
	}
	return nil
}
