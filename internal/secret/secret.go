// Package secret keeps passwords, tokens and keys out of what is shown or stored.
package secret

import (
	"cmp"
	"encoding/base64"
	"math/bits"
	"net/url"
	"slices"
	"strings"
)

// Mask stands for a secret value in a listing or a message.
const Mask = "*XXX"

// secretWords mark a key as secret. They are matched ignoring case and separators.
var secretWords = [...]string{
	"password", "passwd", "passphrase", "pwd", "secret", "token", "credential", "authorization", "cookie",
	"accesskey", "apikey", "privatekey", "accountkey", "sharedkey", "encryptionkey", "ssekey",
	"keytabcontent", "jaasconfig", "connectionstring", "azuresas",
}

// openings has, for each of the first three letters and each byte, a bit for
// every secret word with that letter there. Every statement is scanned with it.
var openings = func() (table [3][256]uint32) {
	for w, word := range secretWords {
		for i := range table {
			table[i][word[i]] |= 1 << w
			table[i][word[i]-'a'+'A'] |= 1 << w
		}
	}
	return table
}()

// plainEndings mark a key that is about a secret but does not hold one.
var plainEndings = [...]string{"uri", "url", "endpoint", "enabled", "provider", "type", "file", "path", "-ms"}

// IsKey reports whether the value of a setting or property is secret.
func IsKey(key string) bool {
	if rest, ok := strings.CutPrefix(key, "spark.sql.catalog."); ok {
		_, key, _ = strings.Cut(rest, ".") // a catalog may be called "tokens"
	}
	if hasPrefixFold(key, "header.") || hasPrefixFold(key, "headers.") || strings.Contains(key, "Properties.header") {
		return true
	}
	for _, ending := range plainEndings {
		if hasPrefixFold(key[max(len(key)-len(ending), 0):], ending) {
			return false
		}
	}
	return secretWordEnd(key) >= 0
}

// secretWordEnd returns where the first secret word in text ends, or -1.
func secretWordEnd(text string) int {
	for i := range max(len(text)-2, 0) {
		for words := openings[0][text[i]] & openings[1][text[i+1]] & openings[2][text[i+2]]; words != 0; words &= words - 1 {
			if n := spelled(text[i:], secretWords[bits.TrailingZeros32(words)]); n > 0 {
				return i + n
			}
		}
	}
	return -1
}

// spelled returns how many bytes at the start of text spell word, or 0.
func spelled(text, word string) int {
	for i := range len(text) {
		switch c := text[i]; {
		case c == '.' || c == '-' || c == '_':
		case c|0x20 != word[0]:
			return 0
		case len(word) == 1:
			return i + 1
		default:
			word = word[1:]
		}
	}
	return 0
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// MaskValue returns a setting's value as it may be shown: [Mask] if the key is
// secret, and otherwise the value with any credentials in a URL masked.
func MaskValue(key, value string) string {
	if IsKey(key) {
		return Mask
	}
	return MaskURLs(value)
}

// MaskURLs masks the passwords and secret parameters of the URLs in text.
func MaskURLs(text string) string {
	var masked strings.Builder
	done := 0
	urlSecrets(text, func(start, end int) {
		masked.WriteString(text[done:start] + Mask)
		done = end
	})
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}

// urlSecrets calls found, in order, for each password and secret parameter of a URL.
func urlSecrets(text string, found func(start, end int)) {
	// Oracle's URL has a form of its own: jdbc:oracle:thin:USER/PASSWORD@HOST.
	const oracle = "jdbc:oracle:"
	at := 0
	for i := strings.Index(text, oracle); i >= 0; i = strings.Index(text[at:], oracle) {
		standardSecrets(text[:at+i], at, found)
		at += i + len(oracle)
		login := text[at : at+lengthUntil(text[at:], urlEnd+"@")]
		at += len(login)
		if _, password, _ := strings.Cut(login, "/"); password != "" {
			found(at-len(password), at)
		}
	}
	standardSecrets(text, at, found)
}

func standardSecrets(text string, at int, found func(start, end int)) {
	for {
		scheme := strings.Index(text[at:], "://")
		if scheme < 0 {
			return
		}
		at += scheme + len("://")
		head, _, _ := strings.Cut(text[at:], "://")
		head = head[:lengthUntil(head, urlEnd)]
		colon, sign := strings.IndexByte(head, ':'), strings.LastIndexByte(head, '@')
		// A password may hold any sign unescaped, but digits up to a path or a parameter are a port.
		if colon >= 0 && colon+1 < sign && !strings.ContainsAny(head[:colon], "/?;[") && !isPort(head[colon+1:sign]) {
			found(at+colon+1, at+sign)
			at, head = at+sign, head[sign:]
		}
		if first := strings.IndexAny(head, "?;"); first >= 0 {
			at = parameterSecrets(text, at+first, found)
		}
	}
}

const urlEnd = " \t\r\n'\"`"

// parameterSecrets reads the parameters that follow the separator at an offset, and returns their end.
func parameterSecrets(text string, at int, found func(start, end int)) int {
	for end := at + lengthUntil(text[at:], urlEnd); at < end; {
		parameter := text[at+1 : at+1+lengthUntil(text[at+1:end], "&;")]
		at += 1 + len(parameter)
		if key, value, _ := strings.Cut(parameter, "="); value != "" && (IsKey(key) || key == "sig") {
			found(at-len(value), at)
		}
	}
	return at
}

func isPort(text string) bool {
	rest := strings.TrimLeft(text, "0123456789")
	return rest != "" && len(rest) < len(text) && strings.ContainsRune("/?;,", rune(rest[0]))
}

func lengthUntil(text, stops string) int {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return i
	}
	return len(text)
}

// minScrubbed keeps a secret such as "a" from shredding every message.
const minScrubbed = 3

// Scrubber returns a replacer that masks the secret values among properties,
// also in the encodings in which a server might repeat them.
func Scrubber(properties map[string]string) *strings.Replacer {
	var values []string
	for key, value := range properties {
		if IsKey(key) {
			// "id:secret" and "Bearer token" are also sent in pieces.
			values = append(values, value, value[strings.IndexAny(value, ": ")+1:],
				base64.StdEncoding.EncodeToString([]byte(properties["user"]+":"+value)))
		}
		urlSecrets(value, func(start, end int) {
			decoded, _ := url.PathUnescape(value[start:end])
			values = append(values, value[start:end], decoded)
		})
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, value := range values {
		if len(value) >= minScrubbed {
			pairs = append(pairs, value, Mask, url.QueryEscape(value), Mask)
		}
	}
	return strings.NewReplacer(pairs...)
}

// Without returns the properties less those that are secret, and with any
// credentials in a URL masked. It returns nil if none are left.
func Without(properties map[string]string) map[string]string {
	var kept map[string]string
	for key, value := range properties {
		if IsKey(key) {
			continue
		}
		if kept == nil {
			kept = make(map[string]string, len(properties))
		}
		kept[key] = MaskURLs(value)
	}
	return kept
}
