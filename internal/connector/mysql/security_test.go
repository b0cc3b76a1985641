package mysql_test

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/catalog"
	ct "sqlpath.example/sqlpath.git/internal/connector/connectortest"
	"sqlpath.example/sqlpath.git/internal/connector/mysql"
	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// loader returns a function that lists a server's databases, through a URL of the scheme.
func loader(scheme string) func(*testing.T, string, string, props.Properties) error {
	return func(t *testing.T, address, parameters string, keys props.Properties) error {
		keys["url"], keys["user"] = "jdbc:"+scheme+"://"+address+"?"+parameters, cmp.Or(keys["user"], "root")
		c, err := mysql.Open(keys)
		if err != nil {
			return err
		}
		defer func() { _ = c.Close() }()
		_, err = c.List(t.Context(), catalog.Namespaces, nil)
		return err
	}
}

// checkTLSOptions is for stand-ins and for real servers. The file ca vouches for the untrusted server.
func checkTLSOptions(t *testing.T, plain, untrusted, ca string) {
	connectorJ := ct.Servers{Plain: plain, Untrusted: untrusted, Load: loader("mysql")}
	connectorJ.DemandEitherWay(t, map[string]ct.Demand{
		"":                            ct.Nothing,
		"useSSL=no":                   ct.Nothing,
		"useSSL=true":                 ct.Nothing,
		"sslMode=PREFERRED":           ct.Nothing,
		"trustServerCertificate=true": ct.Nothing,
		"verifyServerCertificate=false&allowPublicKeyRetrieval=true": ct.Nothing,
		"sslMode=DISABLED&trustCertificateKeyStoreUrl=file:ca.jks":   ct.Nothing,

		"requireSSL=yes":                               ct.Encryption,
		"useSSL=YES&REQUIRESSL=TRUE":                   ct.Encryption,
		"sslmode=required":                             ct.Encryption,
		"sslMode=REQUIRED&useSSL=false":                ct.Encryption,
		"sslMode=REQUIRED&tlsVersions=TLSv1.2,TLSv1.3": ct.Encryption,
		"sslMode=VERIFY_IDENTITY&serverSslCert=" + ca:  ct.Encryption,

		"verifyServerCertificate=yes":     ct.Verification,
		"SSLMODE=verify_ca":               ct.Verification,
		"useSsl=true":                     ct.Verification,
		"useSSL=1":                        ct.Verification,
		"useSSL=true&permitMysqlScheme":   ct.Verification,
		"serverSslCert=" + ct.Stranger(t): ct.Verification,
	})
	connectorJ.Demands(t, ct.Verification, "sslMode=VERIFY_IDENTITY", "sslMode=DISABLED")
	connectorJ.Demands(t, ct.Verification, "verifyServerCertificate=true", "verifyServerCertificate=false")
	connectorJ.Demands(t, ct.Verification, "useSSL=true", "driver=org.mariadb.jdbc.Driver")
	connectorJ.Demands(t, ct.Encryption, "requireSSL=true", "useSSL=false")

	mariaDB := ct.Servers{Plain: plain, Untrusted: untrusted, Load: loader("mariadb")}
	mariaDB.DemandEitherWay(t, map[string]ct.Demand{
		"useSsl=0":        ct.Nothing,
		"sslMode=disable": ct.Nothing,

		"sslMode=trust": ct.Encryption,
		"useSsl=true&trustServerCertificate=true": ct.Encryption,

		"useSsl":                                 ct.Verification,
		"useSsl=":                                ct.Verification,
		"useSsl=1":                               ct.Verification,
		"useSSL=true":                            ct.Verification,
		"sslMode=true":                           ct.Verification,
		"sslMode=verify-full":                    ct.Verification,
		"useSsl=true&sslMode=disable":            ct.Verification,
		"useSsl=true&trustServerCertificate=yes": ct.Verification,
		"useSsl=true&disableSslHostnameVerification=true": ct.Verification,
	})
	mariaDB.Demands(t, ct.Verification, "sslMode=verify-full", "sslMode=disable")
	mariaDB.Demands(t, ct.Verification, "sslMode=verify-full", "sslmode=trust")
	mariaDB.Demands(t, ct.Verification, "useSsl=true", "useSsl=false")
	mariaDB.Demands(t, ct.Encryption, "useSsl=true", "trustServerCertificate=true")
}

func TestTLSOptions(t *testing.T) {
	server, ca := ct.Authority(t)
	checkTLSOptions(t, ct.Listen(t, doris{}.serve), ct.Listen(t, doris{tls: server}.serve), ca)
}

// keyServer signs in as MySQL does without TLS, and notes what the client sends for that.
type keyServer struct {
	plugin    string
	publicKey []byte
	// byDefault names the plugin in the greeting; else the server switches to it.
	byDefault bool
	events    chan string
}

func (k keyServer) serve(conn net.Conn) {
	const fullSignIn = "\x01\x04"
	p := &packets{Conn: conn}
	sent := ""
	if k.byDefault {
		p.greet(withoutTLS, k.plugin)
		sent = p.read()
	} else {
		p.greet(withoutTLS, "mysql_native_password")
		p.read()
		p.write("\xfe" + k.plugin + "\x0012345678901234567890\x00")
		sent = p.read()
	}
	if k.plugin == "caching_sha2_password" {
		p.write(fullSignIn)
		sent = p.read()
	}
	if sent != "" && len(sent) < keyBytes {
		k.events <- "fetch"
		p.write("\x01" + string(k.publicKey))
		sent = p.read()
	}
	if sent != "" {
		k.events <- "password"
		p.answerQueries()
	}
}

const keyBytes = 256

func TestTheRSAKeyIsFetchedOnlyIfAllowed(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, keyBytes*8)
	require.NoError(t, err)
	encoded, err := x509.MarshalPKIXPublicKey(&key.PublicKey)
	require.NoError(t, err)
	publicKey := pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: encoded})
	for _, server := range []keyServer{
		{plugin: "caching_sha2_password"}, {plugin: "caching_sha2_password", byDefault: true},
		{plugin: "sha256_password"}, {plugin: "sha256_password", byDefault: true},
	} {
		for options, want := range map[string][]string{
			"":                              nil,
			"allowPublicKeyRetrieval=false": nil,
			"allowPublicKeyRetrieval=yes":   {"fetch", "password"},
			"serverRSAPublicKeyFile=" + ct.File(t, publicKey): {"password"},
		} {
			server.publicKey, server.events = publicKey, make(chan string, 2)
			err := loader("mysql")(t, ct.Listen(t, server.serve), options, ct.Keys("password=made-up"))
			if want == nil {
				assert.ErrorContains(t, err, "allowPublicKeyRetrieval", server.plugin)
			} else {
				assert.NoError(t, err, server.plugin)
			}
			var events []string
			for len(server.events) > 0 {
				events = append(events, <-server.events)
			}
			assert.Equal(t, want, events, "%s with %q", server.plugin, options)
		}
	}
}

func TestAPasswordInClearNeedsAVerifiedServer(t *testing.T) {
	server := keyServer{plugin: "mysql_clear_password", events: make(chan string, 2)}
	assert.ErrorContains(t, loader("mysql")(t, ct.Listen(t, server.serve), "", ct.Keys("password=made-up")), "VERIFY_IDENTITY")
	assert.Empty(t, server.events)
}
