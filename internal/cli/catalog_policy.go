package cli

import (
	"path"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// discoveryPolicy is the connect.Policy that flags state. Each rule is about a
// NAME, or about FORMAT:NAME.
type discoveryPolicy struct{ include, exclude, rename []string }

func (p *discoveryPolicy) register(flags *pflag.FlagSet) {
	flags.StringSliceVar(&p.include, "discover-include", nil, "register only the discovered catalogs that match a `glob`; repeatable")
	flags.StringSliceVar(&p.exclude, "discover-exclude", nil, "leave out the discovered catalogs that match a `glob`; repeatable")
	flags.StringSliceVar(&p.rename, "discover-rename", nil, "rename a discovered catalog, as `name=local`; repeatable")
}

func (p discoveryPolicy) isSet() bool { return len(p.include)+len(p.exclude)+len(p.rename) > 0 }

func (p discoveryPolicy) check() error {
	for _, pattern := range slices.Concat(p.include, p.exclude) {
		if _, err := path.Match(pattern, ""); err != nil {
			return usagef("%s is not a valid glob for --discover-include or --discover-exclude", pattern)
		}
	}
	for _, rule := range p.rename {
		if from, to, _ := strings.Cut(rule, "="); from == "" || to == "" {
			return usagef("--discover-rename %s: expected name=local", rule)
		}
	}
	return nil
}

func (p discoveryPolicy) ShouldRegister(format, name string) bool {
	matches := func(pattern string) bool {
		matched, _ := path.Match(strings.TrimPrefix(pattern, format+":"), name) // check has seen the pattern
		return matched
	}
	return (p.include == nil || slices.ContainsFunc(p.include, matches)) && !slices.ContainsFunc(p.exclude, matches)
}

func (p discoveryPolicy) RegisteredName(format, name string) string {
	for _, rule := range slices.Backward(p.rename) {
		if local, ok := strings.CutPrefix(strings.TrimPrefix(rule, format+":"), name+"="); ok {
			return local
		}
	}
	return name
}
