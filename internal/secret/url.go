package secret

import (
	"slices"
	"strings"
)

// inValue finds the secrets in a URL, a list of URLs, a connection string, JSON or code.
// People leave any sign unescaped in a password, so in doubt it takes too much.
func inValue(value string) []stretch {
	return merged(slices.Concat(logins(value), oracleLogins(value), pairs(value), quotedPairs(value)))
}

// logins finds the password of each scheme://user:password@host.
func logins(value string) (found []stretch) {
	for at := 0; ; {
		before, rest, isURL := strings.Cut(value[at:], "://")
		if !isURL {
			return found
		}
		at = len(value) - len(rest)
		address, _, _ := strings.Cut(rest, "://")
		login := address[:loginLength(address)]
		user, password, hasPassword := strings.Cut(login, ":")
		isWeb := hasSuffixFold(before, "http") || hasSuffixFold(before, "https")
		switch {
		case strings.ContainsAny(user, "/?#;,[( \t\r\n'\""):
		case hasPassword && !startsWithPort(password, isWeb || hasSuffixFold(before, "hdfs")):
			found = append(found, stretch{start: at + len(login) - len(password), end: at + len(login)})
		case !hasPassword && isWeb: // a token in the place of the user
			found = append(found, stretch{start: at, end: at + len(login)})
		}
	}
}

// loginLength returns the offset of the last "@" before the URL's parameters, or 0.
func loginLength(address string) int {
	first := strings.IndexByte(address, '@')
	if first < 0 {
		return 0
	}
	end := min(nextPair(address, first, "?"), nextPair(address, first, ";"))
	return strings.LastIndexByte(address[:end], '@')
}

// startsWithPort reports whether what looked like a password is a port, and the "@" is further on in the URL.
func startsWithPort(text string, pathMayHoldAt bool) bool {
	const maxDigits = 5
	rest := strings.TrimLeft(text, "0123456789")
	if digits := len(text) - len(rest); digits == 0 || digits > maxDigits || rest == "" {
		return false
	}
	if strings.Contains(rest, "=") {
		return strings.ContainsRune("/?;,", rune(rest[0]))
	}
	return pathMayHoldAt && strings.ContainsRune("/, ", rune(rest[0]))
}

// oracleLogins finds the password of each jdbc:oracle:thin:user/password@host.
func oracleLogins(value string) (found []stretch) {
	const prefix = "jdbc:oracle:"
	for at := 0; ; {
		at += indexFold(value[at:], prefix) + len(prefix)
		if at > len(value) {
			return found
		}
		address := value[at:][:indexFold(value[at:], prefix)]
		login := address[:loginLength(address)]
		if user, password, _ := strings.Cut(login, "/"); !strings.Contains(user, "@") {
			found = append(found, stretch{start: at + len(login) - len(password), end: at + len(login)})
		}
	}
}
