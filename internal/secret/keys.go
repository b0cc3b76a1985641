package secret

import (
	"math/bits"
	"slices"

	"sqlpath.example/sqlpath.git/internal/catalogconf"
)

// What makes a key secret. Case and the separators ".", "-" and "_" are ignored.
var (
	// secretWords count anywhere in a key.
	secretWords = []string{
		"password", "passwd", "passphrase", "pwd", "secret", "token", "credential", "authorization", "cookie", "bearer",
		"accesskey", "accountkey", "apikey", "appkey", "authkey", "clientkey", "cryptionkey", "customerkey", "jsonkey",
		"keystorekey", "licensekey", "masterkey", "openaikey", "privatekey", "saskey", "sessionkey", "sharedkey", "signingkey",
		"ssekey", "sshkey", "storagekey", "subscriptionkey",
		"accountjson", "authparams", "authuserinfo", "azuresas", "connectionstring", "dbpass", "jaasconfig", "keytabcontent", "redisauth",
	}
	// secretEndings count only as a key's last word: "auth.pass", and not "bypass".
	secretEndings = []string{"pass", "sas", "jwt", "headers"}
	// secretParameters count only as the whole name of a URL's parameter.
	secretParameters = []string{"sig", "signature", "x-amz-signature", "x-goog-signature", "key", "auth"}
	// plainEndings end a key that is about a secret but does not hold one.
	plainEndings = []string{
		"uri", "url", "endpoint", "enabled", "provider", "type", "file", "path", "name", "ms", "ttl", "size", "timeout", "interval",
	}
	// plainKeys are options of file formats and of Kafka, whose headers are not HTTP's.
	plainKeys = []string{"skip.header.line.count", "includeHeaders"}
)

// IsKey reports whether the value of a setting or property is secret.
func IsKey(key string) bool {
	if _, property, ok := catalogconf.Split(key); ok {
		key = property // a catalog may be called "tokens"
	}
	endsIn := func(word string) bool { return hasLastWord(key, word) }
	switch {
	case isOneOf(key, plainKeys...):
		return false
	case namesHeader(key), slices.ContainsFunc(secretEndings, endsIn):
		return true
	}
	return !slices.ContainsFunc(plainEndings, endsIn) && words.foundIn(key)
}

// namesHeader reports whether a key sets an HTTP header, which is secret whatever it is called.
func namesHeader(key string) bool {
	for i := range len(key) {
		if key[i] == '.' && (hasLastWord(key[:i], "header") || hasLastWord(key[:i], "headers")) {
			return true
		}
	}
	return false
}

// hasLastWord reports whether a key ends in a word that stands apart, by a separator or in camel case.
func hasLastWord(key, word string) bool {
	if !hasSuffixFold(key, word) {
		return false
	}
	start := len(key) - len(word)
	return start == 0 || !isLetter(key[start-1]) || isUpper(key[start]) && !isUpper(key[start-1])
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

var (
	words = newWordSet(secretWords)
	// clues are what any SQL that holds a secret has in it, unless it has a URL.
	clues = newWordSet(slices.Concat(secretWords, secretEndings, []string{"header", "jdbc", "identified"}))
)

// wordSet finds any of at most 64 words in one pass, since every statement is searched.
type wordSet struct {
	words []string
	// openings has, for each of the first three letters and each byte, a bit for every word with that letter there.
	openings [3][256]uint64
}

func newWordSet(words []string) *wordSet {
	if len(words) > 64 {
		panic("secret: too many words for one set") // at start, so any test shows it
	}
	set := &wordSet{words: words}
	for w, word := range words {
		for i := range set.openings {
			set.openings[i][word[i]] |= 1 << w
			set.openings[i][word[i]-'a'+'A'] |= 1 << w
		}
	}
	return set
}

func (s *wordSet) foundIn(text string) bool {
	for i := range max(len(text)-2, 0) {
		candidates := s.openings[0][text[i]] & s.openings[1][text[i+1]] & s.openings[2][text[i+2]]
		for ; candidates != 0; candidates &= candidates - 1 {
			if spells(text[i:], s.words[bits.TrailingZeros64(candidates)]) {
				return true
			}
		}
	}
	return false
}

// spells reports whether text starts with a word, case and separators apart.
func spells(text, word string) bool {
	for i := 0; i < len(text) && word != ""; i++ {
		switch c := text[i]; {
		case c == '.' || c == '-' || c == '_':
		case c|0x20 != word[0]:
			return false
		default:
			word = word[1:]
		}
	}
	return word == ""
}
