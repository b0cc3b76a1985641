package trino

import (
	"context"

	"sqlpath.example/sqlpath.git/internal/remote/naming"
)

func (s *server) Naming(context.Context) (naming.Rules, error) {
	// Connectors answer for orders$partitions, and some for orders@VERSION.
	rules := naming.Rules{SuffixMarks: "$@"}
	if len(s.home) > 0 {
		rules.Prefix, rules.OtherPrefixes, rules.SearchPath = s.home[0], true, s.home[1:]
	}
	return rules, nil
}
