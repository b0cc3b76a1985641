package props

import (
	"slices"
	"strings"
)

// securityWords mark a key as one about TLS, sign-in, or the route to the server.
var securityWords = []string{
	"ssl", "tls", "cert", "trust", "keystore", "cipher", "encrypt", "secur", "verif", "fingerprint", "publickey", "privatekey",
	"auth", "sasl", "scram", "sigv4", "signing", "oidc", "jwt", "channelbinding", "credentialtype", "credentialprovider",
	"socketfactory", "proxy",
}

var kerberosWords = []string{"kerberos", "krb", "keytab", "principal", "jaas", "gss", "sspi", "spnego"}

// weakeningWords mark a key that can only turn a check off, so that it is safe to ignore.
var weakeningWords = []string{"insecure", "skipverif", "noverif", "ignoreverif", "trustall", "allowselfsigned"}

// securityNames are whole keys, too short or too common to be sought inside others.
var securityNames = []string{
	"apikey", "accesstoken", "bearertoken", "password1", "password2", "password3",
	"https", "usehttps", "cafile", "capath", "cabundle", "pipe", "localsocket", "unixsocket", "requirepeer",
}

// lookalikes hides what only happens to spell a security word, as classLoader and ttlSeconds do.
var lookalikes = strings.NewReplacer(
	"classl", " ", "accessl", " ", "processl", " ", "addressl", " ", "compressl", " ", "ttlsec", " ", "ingss", " ",
	"authoriz", "auth", "authoris", "auth", "author", " ",
)

var separators = strings.NewReplacer("-", "", "_", "", ".", "")

// foreignPrefixes start the keys for what sqlpath never calls: file stores, key services and an engine's own access control.
var foreignPrefixes = []string{
	"s3.", "s3a.", "fs.", "dfs.", "hdfs.", "hadoop.", "yarn.", "ipc.", "adls.", "azure.", "azure_", "gcs.", "gs.", "google_",
	"oss.", "cos.", "obs.", "minio.", "aws.", "aws_", "client.credentials-provider", "http-client.", "storage.", "storage_", "io.", "encryption.", "kms.",
	"table-default.", "table-override.", "view-default.", "view-override.", "access_controller.",
	"hive.s3.", "hive.hdfs.", "hive.azure.", "hive.gcs.", "hive.security", "iceberg.security", "delta.security", "security.config-file",
	"security.refresh-period", "hive.dfs.", "hive.server2.", "iceberg.encryption.", "parquet.", "orc.",
}

// tuningEndings end the keys that only say how long or how often, as auth.session-timeout-ms does.
var tuningEndings = []string{"timeout", "-ms", ".ms", "_ms", "millis", "seconds", "interval", "ttl", "retries"}

// ConcernsSecurity reports whether a key looks as if it said how to reach a
// catalog's server safely, or how to sign in to it.
func ConcernsSecurity(key string) bool {
	key = strings.ToLower(key)
	if slices.ContainsFunc(foreignPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
		return false
	}
	if slices.ContainsFunc(tuningEndings, func(ending string) bool { return strings.HasSuffix(key, ending) }) {
		return false
	}
	return mentions(key, securityWords) || mentions(key, kerberosWords) || slices.Contains(securityNames, separators.Replace(key))
}

// longWord is the length from which a word is also sought across separators, as in channel_binding.
const longWord = 6

func mentions(key string, words []string) bool {
	key = lookalikes.Replace(strings.ToLower(key))
	joined := separators.Replace(key)
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.Contains(key, word) || len(word) >= longWord && strings.Contains(joined, word)
	})
}
