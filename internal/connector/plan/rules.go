package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Rules are the policy that flags state. Each is about a NAME, or about FORMAT:NAME.
type Rules struct{ Include, Exclude, Rename []string }

// Policy checks the rules. It returns nil if there are none.
func (r Rules) Policy() (Policy, error) {
	if len(r.Include)+len(r.Exclude)+len(r.Rename) == 0 {
		return nil, nil
	}
	for _, pattern := range slices.Concat(r.Include, r.Exclude) {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf("%s is not a valid glob for --discover-include or --discover-exclude", pattern)
		}
	}
	for _, rule := range r.Rename {
		if from, to, _ := strings.Cut(rule, "="); from == "" || to == "" {
			return nil, fmt.Errorf("--discover-rename %s: expected name=local", rule)
		}
	}
	return r, nil
}

// ShouldRegister implements [Policy].
func (r Rules) ShouldRegister(format, name string) bool {
	matches := func(pattern string) bool {
		matched, _ := path.Match(strings.TrimPrefix(pattern, format+":"), name) // Policy has seen the pattern
		return matched
	}
	return (r.Include == nil || slices.ContainsFunc(r.Include, matches)) && !slices.ContainsFunc(r.Exclude, matches)
}

// RegisteredName implements [Policy].
func (r Rules) RegisteredName(format, name string) string {
	for _, rule := range slices.Backward(r.Rename) {
		if local, ok := strings.CutPrefix(strings.TrimPrefix(rule, format+":"), name+"="); ok {
			return local
		}
	}
	return name
}
