package mysql

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/sqldb"
)

// handledOptions are the security options of Connector/J and of MariaDB's
// driver that are honored, or that weaken nothing if ignored.
var handledOptions = []string{
	props.CAFileKey,
	"sslMode", "useSSL", "requireSSL", "verifyServerCertificate", "trustServerCertificate", "disableSslHostnameVerification",
	"serverSslCert", "trustCertificateKeyStore*", "trustStore*", "fallbackToSystemTrustStore", "fallbackToSystemKeyStore",
	"tlsVersions", "enabledTLSProtocols", "enabledSslProtocolSuites",
	"allowPublicKeyRetrieval", "serverRSAPublicKeyFile", "defaultAuthenticationPlugin",
}

// secure applies the TLS options of MySQL's and MariaDB's JDBC drivers.
func secure(config *mysql.Config, u *sqldb.URL) error {
	options := u.Options
	caOption := options.Which(props.CAFileKey, "serverSslCert")
	trust, trustErr := props.Trust(caOption, options.Get(caOption))
	mode, modeErr := u.StrictestMode(func(options props.Options) (sqldb.TLSMode, error) {
		return modeOf(options, u.Scheme == "mariadb")
	})
	if err := cmp.Or(options.RefuseUnhandled(handledOptions...), trustErr, modeErr); err != nil {
		return err
	}
	if trust == nil && mode != sqldb.TLSDisabled {
		if err := refuseOtherTrust(options, mode); err != nil {
			return err
		}
	}
	config.TLS = cmp.Or(trust, &tls.Config{MinVersion: tls.VersionTLS12})
	switch mode.Trusting(caOption) {
	case sqldb.TLSDisabled:
		config.TLS = nil
		return nil
	case sqldb.TLSRequired:
		config.TLS.InsecureSkipVerify = true
	case sqldb.TLSVerifyCA:
		config.TLS.InsecureSkipVerify, config.TLS.VerifyConnection = true, verifyChain(config.TLS.RootCAs)
	case sqldb.TLSVerifyFull:
		config.AllowCleartextPasswords = true // LDAP and PAM need it, and only the right server can read it
	default:
		config.TLS.InsecureSkipVerify, config.AllowFallbackToPlaintext = true, true
	}
	return limitVersions(config.TLS, options)
}

// refuseOtherTrust keeps the system's CAs from standing in for a narrower choice.
func refuseOtherTrust(options props.Options, mode sqldb.TLSMode) error {
	if store := options.Which("trustCertificateKeyStoreUrl", "trustStore"); store != "" {
		return props.UnreadableTrustStore(store)
	}
	const fallback = "fallbackToSystemTrustStore"
	trustsSystem, err := options.Flag(fallback)
	if err == nil && options.Has(fallback) && !trustsSystem && mode >= sqldb.TLSVerifyCA {
		return fmt.Errorf("the option %s rules out the system's CAs: set the property %s", fallback, props.CAFileKey)
	}
	return err
}

// modeOf takes the stricter of sslMode and the older options, since the drivers differ on which wins.
func modeOf(options props.Options, isMariaDB bool) (sqldb.TLSMode, error) {
	named, namedErr := namedMode(options.Get("sslMode"))
	older, olderErr := olderMode(options, isMariaDB)
	return max(named, older), cmp.Or(namedErr, olderErr)
}

func namedMode(name string) (sqldb.TLSMode, error) {
	switch strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-") {
	case "":
		return sqldb.TLSUnset, nil
	case "disabled", "disable", "false", "0":
		return sqldb.TLSDisabled, nil
	case "preferred":
		return sqldb.TLSPreferred, nil
	case "required", "trust":
		return sqldb.TLSRequired, nil
	case "verify-ca":
		return sqldb.TLSVerifyCA, nil
	case "verify-identity", "verify-full", "true", "1":
		return sqldb.TLSVerifyFull, nil
	}
	return 0, errors.New("the option sslMode is not DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY")
}

func olderMode(options props.Options, isMariaDB bool) (sqldb.TLSMode, error) {
	uses, usesErr := options.Flag("useSSL")
	requires, requiresErr := options.Flag("requireSSL")
	verifies, verifiesErr := options.Flag("verifyServerCertificate")
	if err := cmp.Or(usesErr, requiresErr, verifiesErr); err != nil {
		return 0, err
	}
	mode := sqldb.TLSUnset
	switch {
	case uses:
		mode = modeOfUseSSL(options, isMariaDB)
	case options.Has("useSSL"):
		mode = sqldb.TLSDisabled
	}
	if requires {
		mode = max(mode, sqldb.TLSRequired)
	}
	if verifies {
		mode = max(mode, sqldb.TLSVerifyCA)
	}
	return mode, nil
}

// modeOfUseSSL tells the drivers apart: Connector/J only prefers TLS, while MariaDB's verifies the server.
func modeOfUseSSL(options props.Options, isMariaDB bool) sqldb.TLSMode {
	relaxes := func(name string) bool { return options.Exact(name) == "true" || options.Exact(name) == "1" }
	// Connector/J knows no other spelling, so one is meant for MariaDB's driver.
	isConnectorJ := !isMariaDB && options.Exact("useSsl") == "" && slices.Contains([]string{"true", "yes"}, strings.ToLower(options.Get("useSSL")))
	switch {
	case relaxes("trustServerCertificate"):
		return sqldb.TLSRequired
	case relaxes("disableSslHostnameVerification"):
		return sqldb.TLSVerifyCA
	case isConnectorJ:
		return sqldb.TLSPreferred
	}
	return sqldb.TLSVerifyFull
}

func limitVersions(config *tls.Config, options props.Options) error {
	option := options.Which("tlsVersions", "enabledTLSProtocols", "enabledSslProtocolSuites")
	if option == "" {
		return nil
	}
	listed := strings.ToLower(options.Get(option))
	allows12, allows13 := strings.Contains(listed, "tlsv1.2"), strings.Contains(listed, "tlsv1.3")
	switch {
	case !allows12 && !allows13:
		return fmt.Errorf("the option %s allows neither TLSv1.2 nor TLSv1.3", option)
	case !allows12:
		config.MinVersion = tls.VersionTLS13
	case !allows13:
		config.MaxVersion = tls.VersionTLS12
	}
	return nil
}

// verifyChain checks who signed a certificate, but not the name in it.
func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
		for _, certificate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(options)
		return err
	}
}
