package sqldb

import (
	"cmp"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/remote/props"
)

// TLSMode is how much of TLS a connection must have. A greater one is stricter.
type TLSMode int

// The modes, from the one that nothing has asked for.
const (
	TLSUnset TLSMode = iota
	TLSDisabled
	TLSAllowed
	TLSPreferred
	TLSRequired
	TLSVerifyCA
	TLSVerifyFull
)

// reconciledOptions may differ between the URL and a key. Of two modes the
// stricter holds, and of two CAs the one that the driver would take.
var reconciledOptions = []string{
	"ssl", "sslmode", "usessl", "requiressl", "verifyservercertificate", "trustservercertificate", "disablesslhostnameverification",
	"sslrootcert", "serversslcert", "ssltruststorepath",
}

// StrictestMode reads the mode from the URL and the keys. Where they differ on
// an option the stricter holds, and neither can turn off the other's TLS.
func (u *URL) StrictestMode(modeOf func(props.Options) (TLSMode, error)) (TLSMode, error) {
	strictestOf := func(one, other props.Options) (TLSMode, error) {
		oneMode, oneErr := modeOf(one)
		otherMode, otherErr := modeOf(other)
		return max(oneMode, otherMode), cmp.Or(oneErr, otherErr)
	}
	together, err := strictestOf(u.parameters.Over(u.keys), u.keys.Over(u.parameters))
	if err != nil || together >= TLSRequired {
		return together, err
	}
	return strictestOf(u.parameters, u.keys)
}

// refuseContradictions covers the security options whose values have no order.
func (u *URL) refuseContradictions() error {
	for _, key := range u.parameters.Names() {
		inURL, inKey := u.parameters.Get(key), u.keys.Get(key)
		differ := inKey != "" && !strings.EqualFold(inURL, inKey)
		if differ && props.ConcernsSecurity(key) && !slices.Contains(reconciledOptions, strings.ToLower(key)) {
			return props.GivenTwice(key)
		}
	}
	return nil
}

// Trusting returns the mode once the option caOption has named a CA, which is
// of no use unless the server is verified. A driver's own option yields to a
// mode that turns TLS off, as it does in the driver.
func (m TLSMode) Trusting(caOption string) TLSMode {
	switch {
	case caOption == "", m == TLSDisabled && caOption != props.CAFileKey:
		return m
	case m < TLSRequired:
		return TLSVerifyFull
	}
	return max(m, TLSVerifyCA)
}
