package hive

import (
	"cmp"
	"crypto/tls"
	"strings"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// handledSettings follow "hive.metastore." or "metastore.". A hive-site.xml
// also configures the server, and what only the server reads weakens nothing.
var handledSettings = []string{
	"use.ssl", "sasl.enabled", "truststore.*", "thrift.client.ssl.enabled", "thrift.client.ssl.trust-certificate*",
	// These matter only once SASL is on.
	"kerberos.*", "client.kerberos.principal", "service.principal", "client.principal", "client.keytab",
	// These are the server's.
	"keystore.*", "ssl.keymanagerfactory.algorithm", "ssl.trustmanagerfactory.algorithm", "dbaccess.*", "authorization.*",
	"authentication.ldap.*", "authentication.jwt.*", "authentication.config.*", "custom.authentication.class",
	"event.db.notification.api.auth", "security.*", "zookeeper.*", "server.*", "catalog.servlet.*", "properties.servlet.*",
	"schema.verification*", "cluster.*", "expression.proxy",
}

// trinoSignIn is how Trino turns SASL on.
const trinoSignIn = "hive.metastore.authentication.type"

// bothNames gives settings under Hive's old name and its new one.
func bothNames(settings ...string) (keys []string) {
	for _, setting := range settings {
		keys = append(keys, "hive.metastore."+setting, "metastore."+setting)
	}
	return keys
}

// tlsOf returns the TLS that the settings ask for, or nil, and refuses what cannot be honored.
func tlsOf(p props.Properties) (*tls.Config, error) {
	options, err := p.Options()
	if err != nil {
		return nil, err
	}
	saslKey, saslErr := options.FirstOn(bothNames("sasl.enabled")...)
	tlsKey, tlsErr := options.FirstOn(bothNames("use.SSL", "thrift.client.ssl.enabled")...)
	trust, trustErr := p.TLS()
	if err := cmp.Or(saslErr, tlsErr, trustErr); err != nil {
		return nil, err
	}
	if saslKey != "" {
		return nil, props.Kerberos.AskedBy(saslKey)
	}
	if strings.EqualFold(options.Get(trinoSignIn), "kerberos") {
		return nil, props.Kerberos.AskedBy(trinoSignIn)
	}
	if err := options.RefuseUnhandled(bothNames(handledSettings...)...); err != nil {
		return nil, err
	}
	if trust != nil || tlsKey == "" {
		return trust, nil
	}
	for _, key := range bothNames("truststore.path", "thrift.client.ssl.trust-certificate") {
		if options.Get(key) != "" {
			return nil, props.UnreadableTrustStore(key)
		}
	}
	return &tls.Config{MinVersion: tls.VersionTLS12}, nil
}
