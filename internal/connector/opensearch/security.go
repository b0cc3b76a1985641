package opensearch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/web"
)

// tlsSwitches are those of Doris, Trino and the Spark connectors.
var tlsSwitches = []string{
	"ssl", "http_ssl_enabled", "elasticsearch.ssl", "elasticsearch.tls.enabled", "opensearch.tls.enabled", "es.net.ssl", "opensearch.net.ssl",
}

// addressesOf returns the URL of each host, and refuses the security options that cannot be honored.
func addressesOf(hosts string, p props.Properties) (addresses []string, _ error) {
	options, err := p.Options()
	if err != nil {
		return nil, err
	}
	tlsKey, err := options.FirstOn(tlsSwitches...)
	if err := cmp.Or(err, options.RefuseUnhandled(slices.Concat(tlsSwitches, web.HandledKeys)...)); err != nil {
		return nil, err
	}
	if p[props.CAFileKey] != "" {
		tlsKey = props.CAFileKey
	}
	declinesTLS := tlsKey == "" && options.Get(tlsSwitches...) != ""
	for host := range strings.SplitSeq(hosts, ",") {
		address := strings.TrimSpace(host)
		switch {
		case strings.Contains(address, "://"):
		case tlsKey != "", !declinesTLS && web.WouldExposeCredentials("http://"+address, p):
			address = "https://" + address
		default:
			address = "http://" + address
		}
		if tlsKey != "" && strings.HasPrefix(strings.ToLower(address), "http://") {
			return nil, fmt.Errorf("the property %s asks for TLS, but the property hosts has an http address", tlsKey)
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}
