package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
)

// handledOptions are the security options of pgjdbc and libpq that are honored, or that weaken nothing if ignored.
var handledOptions = []string{
	props.CAFileKey,
	"ssl", "sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "sslfactory", "sslfactoryarg", "sslNegotiation",
	"sslcertmode", "sslsni", "channelBinding", "channel_binding", "requireAuth", "require_auth", "gssEncMode",
	"sslResponseTimeout", "gssResponseTimeout", "gsslib", "jaasLogin", "sslpasswordcallback",
}

var modeNames = [...]string{
	sqldb.TLSDisabled: "disable", sqldb.TLSAllowed: "allow", sqldb.TLSPreferred: "prefer",
	sqldb.TLSRequired: "require", sqldb.TLSVerifyCA: "verify-ca", sqldb.TLSVerifyFull: "verify-full",
}

// The classes that pgjdbc offers for sslfactory.
const (
	defaultFactory       = "org.postgresql.ssl.LibPQFactory"
	formerDefaultFactory = "org.postgresql.ssl.jdbc4.LibPQFactory"
	nonValidatingFactory = "org.postgresql.ssl.NonValidatingFactory"
	systemTrustFactory   = "org.postgresql.ssl.DefaultJavaSSLFactory"
	singleCertFactory    = "org.postgresql.ssl.SingleCertValidatingFactory"
)

// securitySettings puts the options for TLS and sign-in in libpq's terms.
func securitySettings(u *sqldb.URL) (props.Properties, error) {
	options := u.Options
	mode, modeErr := u.StrictestMode(modeOf)
	trust, trustErr := trustOf(options)
	binding, bindingErr := eitherName(options, "channelBinding", "channel_binding")
	methods, methodsErr := eitherName(options, "requireAuth", "require_auth")
	if err := cmp.Or(refuseUnsupported(options), modeErr, trustErr, bindingErr, methodsErr); err != nil {
		return nil, err
	}
	negotiation := strings.ToLower(options.Get("sslNegotiation"))
	if !slices.Contains([]string{"", "postgres", "direct"}, negotiation) {
		return nil, errors.New("the option sslNegotiation is not postgres or direct")
	}
	return props.Properties{
		"sslmode": modeNames[mode.Trusting(trust.option)], "sslrootcert": trust.file, "sslnegotiation": negotiation,
		"sslcert": options.Get("sslcert"), "sslkey": options.Get("sslkey"),
		"sslcertmode": options.Get("sslcertmode"), "sslsni": options.Get("sslsni"),
		"channel_binding": binding, "require_auth": methods, "gssencmode": options.Get("gssEncMode"),
	}, nil
}

// eitherName reads an option that has one name in pgjdbc and another in libpq.
func eitherName(options props.Options, jdbc, libpq string) (string, error) {
	if !strings.EqualFold(options.Get(jdbc, libpq), options.Get(libpq, jdbc)) {
		return "", fmt.Errorf("the options %s and %s differ: keep one", jdbc, libpq)
	}
	return strings.ToLower(strings.TrimSpace(options.Get(jdbc, libpq))), nil
}

func modeOf(options props.Options) (sqldb.TLSMode, error) {
	named, namedErr := namedMode(options.Get("sslmode"))
	wantsTLS, sslErr := options.Flag("ssl")
	switch {
	case !wantsTLS || options.Exact("sslmode") != "":
		return named, cmp.Or(namedErr, sslErr)
	case options.Exact("sslfactory") == nonValidatingFactory:
		return max(named, sqldb.TLSRequired), namedErr
	}
	return sqldb.TLSVerifyFull, namedErr
}

func namedMode(name string) (sqldb.TLSMode, error) {
	mode := slices.Index(modeNames[:], strings.ToLower(name)) // TLSUnset has the empty name
	if mode < 0 {
		return 0, errors.New("the option sslmode is not disable, allow, prefer, require, verify-ca or verify-full")
	}
	return sqldb.TLSMode(mode), nil
}

// trust says which option asks that the server be verified, and against which file; none means the system's CAs.
type trust struct{ option, file string }

func trustOf(options props.Options) (trust, error) {
	option := options.Which(props.CAFileKey, "sslrootcert")
	named := trust{option: option, file: options.Get(option)}
	switch options.Get("sslfactory") {
	case "", defaultFactory, formerDefaultFactory, nonValidatingFactory:
		return named, nil
	case systemTrustFactory:
		return trust{option: cmp.Or(option, "sslfactory"), file: named.file}, nil
	case singleCertFactory:
		if option == props.CAFileKey {
			return named, nil
		}
		file, isFile := strings.CutPrefix(options.Get("sslfactoryarg"), "file:")
		if !isFile || file == "" {
			return trust{}, fmt.Errorf("the certificate of this sslfactory cannot be read: give sslfactoryarg=file:PATH, or the property %s", props.CAFileKey)
		}
		return trust{option: "sslfactory", file: file}, nil
	}
	return trust{}, props.UnsupportedOption("sslfactory")
}

func refuseUnsupported(options props.Options) error {
	if options.Get("service") != "" { // its file may ask for TLS
		return props.UnsupportedOption("service")
	}
	return options.RefuseUnhandled(handledOptions...)
}
