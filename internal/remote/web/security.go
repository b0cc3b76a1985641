package web

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// HandledKeys are the security options that [New] reads.
var HandledKeys = []string{"header.*", "headers.*", "auth.token"}

// RefuseUnhandled refuses any security option but [HandledKeys] and those that are named.
func RefuseUnhandled(p props.Properties, handled ...string) error {
	return p.RefuseUnhandled(slices.Concat(handled, HandledKeys)...)
}

// RefuseUnusedCA refuses a private CA that none of a catalog's addresses would use: whoever set it expects TLS.
func RefuseUnusedCA(p props.Properties, addresses ...string) error {
	if p[props.CAFileKey] == "" || slices.ContainsFunc(addresses, IsHTTPS) {
		return nil
	}
	return fmt.Errorf("the property %s asks for TLS, but the address is not https", props.CAFileKey)
}

// IsHTTPS reports whether an address is an https URL.
func IsHTTPS(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Scheme == "https"
}

// IsLoopback reports whether HOST[:PORT] is this machine.
func IsLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// WouldExposeCredentials reports whether a client of the address would send a password, token or header in clear to another machine.
func WouldExposeCredentials(address string, p props.Properties) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme == "https" || IsLoopback(parsed.Host) {
		return false
	}
	return headers(parsed.User, p).Get("Authorization") != "" || len(ExtraHeaders(p)) > 0
}

// tunnelingProxy obeys HTTPS_PROXY but not HTTP_PROXY, whose proxy could read the credentials.
func tunnelingProxy(request *http.Request) (*url.URL, error) {
	if request.URL.Scheme != "https" {
		return nil, nil
	}
	return http.ProxyFromEnvironment(request)
}
