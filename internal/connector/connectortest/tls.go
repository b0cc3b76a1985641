package connectortest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// Demand is what a connection insists on.
type Demand string

// The demands, from the weakest.
const (
	Nothing      Demand = "nothing"
	Encryption   Demand = "encryption"
	Verification Demand = "verification"
)

// Servers are two of one kind, which tell the demands apart.
type Servers struct {
	// Plain offers no TLS, and Untrusted has a certificate that the system does not know.
	Plain, Untrusted string
	// Load reads a table, with a JDBC URL's parameters and with keys.
	Load func(t *testing.T, address, parameters string, keys props.Properties) error
}

// Demands checks what some parameters and keys, both written as a=b&c=d, insist on.
func (s Servers) Demands(t *testing.T, want Demand, parameters, keys string) {
	t.Helper()
	plainErr, untrustedErr := s.Load(t, s.Plain, parameters, Keys(keys)), s.Load(t, s.Untrusted, parameters, Keys(keys))
	const where = "parameters %q, keys %q"
	if want == Nothing {
		assert.NoError(t, plainErr, where, parameters, keys)
	} else {
		assert.ErrorContains(t, plainErr, "TLS", where, parameters, keys)
	}
	if want == Verification {
		assert.ErrorContains(t, untrustedErr, "x509", where, parameters, keys)
	} else {
		assert.NoError(t, untrustedErr, where, parameters, keys)
	}
}

// DemandEitherWay checks each set of options once in the URL and once as keys.
func (s Servers) DemandEitherWay(t *testing.T, wants map[string]Demand) {
	t.Helper()
	for options, want := range wants {
		s.Demands(t, want, options, "")
		s.Demands(t, want, "", options)
	}
}

// Keys reads properties that are written as a=b&c=d.
func Keys(text string) props.Properties {
	keys := props.Properties{}
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '&' }) {
		key, value, _ := strings.Cut(pair, "=")
		keys[key] = value
	}
	return keys
}

// Stranger returns the file of a CA that vouches for no server.
func Stranger(t *testing.T) (caFile string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{IsCA: true, BasicConstraintsValid: true}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	return File(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
}

// File returns the name of a new file with the content.
func File(t *testing.T, content []byte) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "file.pem")
	require.NoError(t, os.WriteFile(name, content, 0o600))
	return name
}
