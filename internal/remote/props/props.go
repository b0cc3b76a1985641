// Package props reads the properties that configure a connector.
package props

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// Properties are a catalog's settings, without Spark's "spark.sql.catalog.NAME." prefix.
type Properties map[string]string

// The keys that every connector takes.
const (
	TimeoutKey  = "timeout"
	MaxReplyKey = "max-reply-bytes"
	CAFileKey   = "ssl.ca-file"
)

// First returns the value of the first key that has one.
func (p Properties) First(keys ...string) string {
	for _, key := range keys {
		if value := p[key]; value != "" {
			return value
		}
	}
	return ""
}

// Required is First, but an error if no key has a value.
func (p Properties) Required(keys ...string) (string, error) {
	if value := p.First(keys...); value != "" {
		return value, nil
	}
	return "", fmt.Errorf("the property %s is not set", keys[0])
}

// SetDefault gives a key a value, unless it has one.
func (p Properties) SetDefault(key, value string) {
	if p[key] == "" && value != "" {
		p[key] = value
	}
}

// Bool reports whether a key is "true", in any case.
func (p Properties) Bool(key string) bool { return strings.EqualFold(p[key], "true") }

// Under returns the properties whose keys start with prefix, without it.
func (p Properties) Under(prefix string) Properties {
	under := Properties{}
	for key, value := range p {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			under[rest] = value
		}
	}
	return under
}

// Int returns a whole number that is at least least.
func (p Properties) Int(key string, fallback, least int) (int, error) {
	n, err := strconv.Atoi(cmp.Or(p[key], strconv.Itoa(fallback)))
	if err != nil || n < least {
		return 0, fmt.Errorf("the property %s is %q, not a whole number from %d up", key, p[key], least)
	}
	return n, nil
}

// Limits bound one call to a server, and the bytes of its reply.
type Limits struct {
	Timeout  time.Duration
	MaxReply int
}

// Limits reads the properties timeout and max-reply-bytes.
func (p Properties) Limits() (Limits, error) {
	timeout, err := time.ParseDuration(cmp.Or(p[TimeoutKey], "30s"))
	if err != nil || timeout <= 0 {
		return Limits{}, fmt.Errorf("the property %s is %q, not a duration such as 30s", TimeoutKey, p[TimeoutKey])
	}
	maxReply, err := p.Int(MaxReplyKey, DefaultMaxReply, 1)
	return Limits{timeout, maxReply}, err
}

// DefaultMaxReply is 64 MiB.
const DefaultMaxReply = 64 << 20

// TooLarge is the error for a reply past that bound.
func TooLarge(limit int) error {
	return fmt.Errorf("the reply is larger than %d bytes (the property %s)", limit, MaxReplyKey)
}

// TLS returns a configuration that trusts only the private CA, or nil if none is set.
func (p Properties) TLS() (*tls.Config, error) { return Trust(CAFileKey, p[CAFileKey]) }

// Trust is [Properties.TLS] for a file that the given key names.
func Trust(key, file string) (*tls.Config, error) {
	if file == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("the property %s: %w", key, err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("the property %s: %s holds no PEM certificate", key, file)
	}
	return &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, nil
}
