package icebergrest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/web"
)

// authTypeKeys are Iceberg's, Trino's and Doris'.
var authTypeKeys = []string{"rest.auth.type", "iceberg.rest-catalog.security", "iceberg.rest.security.type"}

// handledKeys are the security options that are honored, or that weaken nothing if ignored.
var handledKeys = append([]string{
	"credential", "oauth2-server-uri", "rest.auth.basic.username", "rest.auth.basic.password",
	"iceberg.rest.oauth2.*", "iceberg.rest-catalog.oauth2.*",
	// These matter only once SigV4 is on.
	"rest.signing-*", "iceberg.rest.signing-*", "iceberg.rest-catalog.signing-*",
}, authTypeKeys...)

// checkSecurity refuses the security options that cannot be honored.
func checkSecurity(p props.Properties) error {
	return cmp.Or(web.RefuseUnhandled(p, handledKeys...), web.RefuseUnusedCA(p, p["uri"], p["oauth2-server-uri"]))
}

// withChosenSignIn returns the properties less the credentials that the type of sign-in rules out.
func withChosenSignIn(p props.Properties) (props.Properties, error) {
	p = maps.Clone(p)
	for _, key := range authTypeKeys {
		switch strings.TrimPrefix(strings.ToLower(strings.TrimSpace(p[key])), "org.apache.iceberg.rest.auth.") {
		case "", "oauth2", "oauth2manager":
		case "none", "noopauthmanager":
			delete(p, "token")
			delete(p, "credential")
			delete(p, "password")
		case "basic", "basicauthmanager":
			if p["password"] == "" {
				return nil, errors.New("the option " + key + " asks for Basic sign-in, but rest.auth.basic.password is not set")
			}
			delete(p, "token")
			delete(p, "credential")
		default:
			return nil, fmt.Errorf("sqlpath cannot sign in as the option %s=%.60s asks, only by oauth2, basic or none", key, p[key])
		}
	}
	return p, nil
}
