package registry

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/internal/secret"
)

// onlyReferences matches a credential whose secret part is a reference, once references are masked.
var onlyReferences = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(([^:]*:|Bearer )?` + regexp.QuoteMeta(secret.Mask) + `)?$`)
})

// holdsSecret reports whether a property has a secret in it, as opposed to a reference to one.
func (e Entry) holdsSecret(key string) bool {
	value := e.Properties[key]
	if _, isReference, _ := parseReference(value); isReference {
		return false
	}
	literal := trinoReference().ReplaceAllLiteralString(value, secret.Mask)
	if secret.IsKey(key) || slices.Contains(e.Sealed, key) {
		return !onlyReferences().MatchString(literal)
	}
	return secret.MaskURLs(literal) != literal
}

func (e Entry) addsSecretTo(old Entry) bool {
	return slices.ContainsFunc(e.Keys(), func(key string) bool {
		return e.holdsSecret(key) && e.Properties[key] != old.Properties[key]
	})
}

// Masked returns the properties as they may be shown. References stay visible.
func (e Entry) Masked() map[string]string {
	masked := e.clone().Properties
	for key := range masked {
		if e.holdsSecret(key) {
			masked[key] = secret.Mask
		}
	}
	return masked
}

// EngineProperties returns the properties as Trino takes them: without sqlpath's
// own, and with references to the environment in Trino's syntax.
// They may be sent only if CheckSendable passes.
func (e Entry) EngineProperties() map[string]string {
	properties, _ := e.split()
	for key, value := range properties {
		if r, ok, _ := parseReference(value); ok && r.origin == fromEnv {
			properties[key] = "${ENV:" + r.key + "}"
		}
	}
	return properties
}

// CheckSendable reports, with the fix, why the entry cannot be sent to Trino.
func (e Entry) CheckSendable() error {
	if err := checkName(e.Name); err != nil {
		return fmt.Errorf("%w; rename the entry", err)
	}
	for _, key := range e.Keys() {
		r, isReference, _ := parseReference(e.Properties[key])
		var problem string
		switch {
		case strings.HasPrefix(key, OptionPrefix):
			continue
		case isReference && r.origin != fromEnv:
			problem = "is a reference that stock Trino cannot follow, and its value would be in Trino's log"
		case e.holdsSecret(key):
			problem = "holds a secret, which would be in Trino's log"
		default:
			continue
		}
		variable := variableFor(e.Name, key)
		return fmt.Errorf("property %q %s: set %s to its value in Trino's environment, and run: sqlpath catalog update %s '%s=${ENV:%s}'",
			key, problem, variable, e.Name, strings.ReplaceAll(key, "'", `'\''`), variable)
	}
	return nil
}

func variableFor(catalog, key string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(upperLetters+digits, r) {
			return r
		}
		return '_'
	}, strings.ToUpper(catalog+"_"+key))
}
