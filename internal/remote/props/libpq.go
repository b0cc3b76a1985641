package props

import (
	"os"
	"slices"
	"strings"
)

// unknownToPgx are libpq's security settings that pgx does not read. It ignores the
// variable, and sends the parameter to the server, which rejects it only after the password.
var unknownToPgx = []struct {
	parameter, variable string
	// met are the values that any connection of pgx satisfies.
	met []string
}{
	{"gssencmode", "PGGSSENCMODE", []string{"disable", "allow", "prefer"}},
	{"requiressl", "PGREQUIRESSL", []string{"0", "false", "no", "off"}},
	{"requirepeer", "PGREQUIREPEER", nil},
	{"sslcrl", "PGSSLCRL", nil},
	{"sslcrldir", "PGSSLCRLDIR", nil},
	{"sslcompression", "PGSSLCOMPRESSION", []string{"0", "1"}}, // servers ignore it
	{"ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", []string{"tlsv1", "tlsv1.1", "tlsv1.2"}},
	{"ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", []string{"tlsv1.3"}},
}

// TakeLibpqSecurity takes what pgx left of a connection's settings, its RuntimeParams, and
// removes libpq's security parameters that are met anyway. It returns the name of a
// parameter or variable that is not met, or "".
func TakeLibpqSecurity(parameters map[string]string) (unmet string) {
	for _, setting := range unknownToPgx {
		name := setting.parameter
		value, given := parameters[name]
		if !given {
			name, value = setting.variable, os.Getenv(setting.variable)
		}
		if value != "" && !slices.Contains(setting.met, strings.ToLower(strings.TrimSpace(value))) {
			return name
		}
		delete(parameters, setting.parameter)
	}
	return Properties(parameters).firstUnhandled(nil)
}
