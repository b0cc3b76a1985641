package registry_test

import (
	"encoding/pem"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/registrytest"
)

// passwordTaker is a PostgreSQL without TLS that asks for the password in clear, and counts those it gets.
type passwordTaker struct {
	url       string
	passwords atomic.Int32
	startup   atomic.Pointer[pgproto3.StartupMessage]
}

func newPasswordTaker(t *testing.T) *passwordTaker {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	taker := &passwordTaker{url: "postgres://me:made-up@" + listener.Addr().String() + "/db?"}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			taker.serve(conn)
			_ = conn.Close()
		}
	}()
	return taker
}

func (p *passwordTaker) serve(conn net.Conn) {
	backend := pgproto3.NewBackend(conn, conn)
	first, _ := backend.ReceiveStartupMessage()
	if _, wantsTLS := first.(*pgproto3.SSLRequest); wantsTLS {
		_, _ = conn.Write([]byte("N"))
		return
	}
	if startup, ok := first.(*pgproto3.StartupMessage); ok {
		p.startup.Store(startup)
	}
	backend.Send(&pgproto3.AuthenticationCleartextPassword{})
	_ = backend.Flush()
	reply, _ := backend.Receive()
	if _, isPassword := reply.(*pgproto3.PasswordMessage); isPassword {
		p.passwords.Add(1)
	}
}

func readRegistry(t *testing.T, url string) error {
	store, err := registry.Open(url)
	if err == nil {
		_, err = store.Read(t.Context())
	}
	return err
}

const metParameters = "gssencmode=disable&ssl_min_protocol_version=TLSv1.2&ssl_max_protocol_version=TLSv1.3&requiressl=0&sslcompression=0&sslcrl="

func TestNoPasswordGoesAgainstASecurityParameter(t *testing.T) {
	server := newPasswordTaker(t)
	services := filepath.Join(t.TempDir(), "services")
	require.NoError(t, os.WriteFile(services, []byte("[prod]\ngssencmode=require\n"), 0o600))
	causes := map[string]string{
		"sslmode=require": "refused TLS", "ssl=true": "refused TLS", "channel_binding=require": "channel binding",
		"service=prod&servicefile=" + services: "gssencmode",
	}
	for parameter := range strings.FieldsSeq(`require_auth=scram-sha-256 require_auth=!password gssencmode=require
		sslcrl=revoked.pem sslcrldir=revoked ssl_min_protocol_version=TLSv1.3 ssl_max_protocol_version=TLSv1.2 requiressl=1
		requirepeer=postgres gssdelegation=1 oauth_issuer=x scram_client_key=x hostaddr=127.0.0.1 ssl=1 SSLMODE=require channelBinding=require`) {
		causes[parameter], _, _ = strings.Cut(parameter, "=")
	}
	for parameter, cause := range causes {
		assert.ErrorContains(t, readRegistry(t, server.url+parameter), cause, parameter)
		assert.Zero(t, server.passwords.Swap(0), parameter)
	}
	for variable, value := range map[string]string{
		"PGGSSENCMODE": "require", "PGREQUIRESSL": "1", "PGSSLCRL": "revoked.pem", "PGSSLCRLDIR": "revoked",
		"PGSSLMINPROTOCOLVERSION": "TLSv1.3", "PGREQUIREPEER": "postgres", "PGHOSTADDR": "127.0.0.1",
	} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, value)
			assert.ErrorContains(t, readRegistry(t, server.url), variable)
			assert.Zero(t, server.passwords.Swap(0))
		})
	}

	t.Setenv("PGGSSENCMODE", "require") // the URL overrides it
	assert.Error(t, readRegistry(t, server.url+metParameters))
	assert.EqualValues(t, 1, server.passwords.Load())
}

const clientParameters = "keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3" +
	"&tcp_user_timeout=9000&load_balance_hosts=disable&fallback_application_name=ci"

func TestTheClientsOwnParametersDoNotReachTheServer(t *testing.T) {
	server := newPasswordTaker(t)
	assert.Error(t, readRegistry(t, server.url+clientParameters))
	assert.Equal(t, map[string]string{"user": "me", "database": "db", "application_name": "ci"}, server.startup.Load().Parameters)
	assert.ErrorContains(t, readRegistry(t, server.url+"keepalives_idle=soon"), "keepalives_idle")
}

func TestACAMeansAVerifiedServer(t *testing.T) {
	server, signer := newPasswordTaker(t), httptest.NewTLSServer(nil)
	signer.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signer.Certificate().Raw}), 0o600))
	assert.ErrorContains(t, readRegistry(t, server.url+"sslrootcert="+ca), "refused TLS")
	assert.Zero(t, server.passwords.Load())
}

func TestLiveSecurityParametersThatAreMetConnect(t *testing.T) {
	url := registrytest.Database(t)
	separator := "?"
	if strings.Contains(url, "?") {
		separator = "&"
	}
	assert.NoError(t, readRegistry(t, url+separator+metParameters+"&"+clientParameters))
	assert.ErrorContains(t, readRegistry(t, url+separator+"channel_binding=require"), "channel binding")
	assert.ErrorContains(t, readRegistry(t, url+separator+"sslcertmode=require"), "certificate")
}
