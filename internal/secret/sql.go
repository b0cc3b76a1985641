package secret

import (
	"context"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/poll"
)

// SQL is a text of SQL, which need not parse, and the secrets in it.
type SQL struct {
	text    string
	secrets []stretch
}

// FindIn finds the secret values of SET, of lists of properties or options and of
// named arguments, and the credentials in URLs, comments and dynamic SQL included.
func FindIn(sql string) SQL { return FindUntil(context.Background(), sql) }

// FindUntil is [FindIn], but panics with [poll.Stopped] if ctx ends first.
func FindUntil(ctx context.Context, sql string) SQL {
	return SQL{sql, inSQL(sql, place{poller: poll.Poller{Context: ctx}})}
}

// MaskSQL is short for FindIn(sql).Shown().Text.
func MaskSQL(sql string) string { return FindIn(sql).Shown().Text }

// None reports whether there is no secret.
func (s SQL) None() bool { return len(s.secrets) == 0 }

// Shown masks every secret. A query that parsed still does, and names the same objects.
func (s SQL) Shown() Masked { return replace(s.text, s.secrets) }

// Bindable masks all that the engine can do without, so that no name, message or stored
// body is ever made from it. What is left goes to a setting or a catalog, or is a fault.
func (s SQL) Bindable() Masked {
	var spared []stretch
	for _, secret := range s.secrets {
		if !secret.needed {
			spared = append(spared, aroundHoles(s.text, secret)...)
		}
	}
	return replace(s.text, numbered(s.text, merged(spared)))
}

// numbered gives different secrets different masks, or two columns that are named after them would clash.
func numbered(text string, secrets []stretch) []stretch {
	numbers := map[string]int{}
	for i, s := range secrets {
		secret := text[s.start:s.end]
		if numbers[secret] == 0 {
			numbers[secret] = len(numbers) + 1
		}
		if numbers[secret] > 1 {
			secrets[i].suffix = strconv.Itoa(numbers[secret])
		}
	}
	return secrets
}

// aroundHoles cuts out of a secret the holes that stand for variables, which are no secret and are warned of.
func aroundHoles(text string, whole stretch) []stretch {
	var parts []stretch
	at, inHole := whole.start, false
	for piece := range strings.SplitSeq(text[whole.start:whole.end], ast.Hole) {
		if !inHole {
			parts = append(parts, stretch{start: at, end: at + len(piece), bare: whole.bare})
		}
		at, inHole = at+len(piece)+len(ast.Hole), !inHole
	}
	return parts
}
