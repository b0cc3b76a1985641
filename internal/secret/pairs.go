package secret

import (
	"regexp"
	"strings"
)

// pairs finds the values of secret keys among a URL's parameters, in a connection
// string such as "host=h password=p", and among Java's options.
func pairs(value string) (found []stretch) {
	isURL := strings.Contains(value, "://") || strings.Contains(value, "jdbc:") || strings.Contains(value, "&")
	isList := strings.Contains(value[:lengthUntil(value, " ")], "=") || strings.ContainsAny(value, ";\n") || strings.Contains(value, "-D")
	if !isURL && !isList {
		return nil
	}
	// A lone "token=(.*)" is more likely a pattern or a condition.
	isAlone := !isURL && strings.Count(value, "=") == 1
	for at := 0; ; {
		before, rest, isPair := strings.Cut(value[at:], "=")
		if !isPair {
			return found
		}
		start := len(value) - len(strings.TrimLeft(rest, " "))
		before = strings.TrimRight(before, " ")
		key := lastKey(before)
		isSecret := IsKey(key) || isURL && isOneOf(key, secretParameters...)
		isUnmistakable := strings.Contains(key, ".") || hasSuffixFold(key, "password") || hasSuffixFold(key, "pwd")
		if !isSecret || isAlone && !isUnmistakable {
			at = start
			continue
		}
		at = valueEnd(value, start, separatorsAfter(value[:at+len(before)-len(key)]))
		found = append(found, stretch{start: start, end: at})
	}
}

const keyBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

func lastKey(text string) string { return text[len(strings.TrimRight(text, keyBytes)):] }

// separatorsAfter returns the signs that can end a pair, going by the text before its key.
func separatorsAfter(before string) string {
	switch {
	case before == "":
		return "&; "
	case strings.HasSuffix(before, "?"):
		return "&"
	case strings.HasSuffix(before, "("):
		return "(,"
	case strings.HasSuffix(before, "; "), strings.HasSuffix(before, ":"):
		return ";"
	}
	return before[len(before)-1:]
}

// valueEnd returns where the value of a pair ends: at the next pair or line, unless it is in braces or quotes.
func valueEnd(value string, start int, separators string) int {
	from := start
	for _, marks := range [...]string{"{}", `""`, "''"} {
		if strings.HasPrefix(value[start:], marks[:1]) {
			from += 1 + lengthUntil(value[start+1:], marks[1:])
		}
	}
	end := nextPair(value, from, separators)
	end = from + lengthUntil(value[from:end], "\n")
	return start + len(strings.TrimRight(value[start:end], ";&)"))
}

// nextPair returns the offset of the next separator that has "key=" after it, or else the length of the text.
func nextPair(text string, from int, separators string) int {
	for at := from + lengthUntil(text[from:], separators); at < len(text); at += 1 + lengthUntil(text[at+1:], separators) {
		pair := text[at+1:]
		if separators == ";" {
			pair = strings.TrimPrefix(pair, " ")
		}
		key := pair[:lengthUntil(pair, separators+"=")]
		if key != "" && strings.Trim(strings.TrimRight(key, " "), keyBytes) == "" && strings.HasPrefix(pair[len(key):], "=") {
			return at
		}
	}
	return len(text)
}

// quotedPair matches a key and the quote that opens its value: "key": "v" in JSON, key="v" and ("key", "v") in code.
// Inside a string of SQL a quote may be escaped or doubled.
var quotedPair = regexp.MustCompile(`([\w.-]+)(?:\\?["']+\s*[:,=]|\s*=|\s)\s*(\\["']|''|["'])`)

// quotedPairs finds the values of secret keys in JSON and in code.
func quotedPairs(value string) (found []stretch) {
	if !strings.ContainsAny(value, `"'`) {
		return nil
	}
	for at := 0; ; {
		match := quotedPair.FindStringSubmatchIndex(value[at:])
		if match == nil {
			return found
		}
		key, quote := value[at+match[2]:at+match[3]], value[at+match[4]:at+match[5]]
		at += match[1]
		if !IsKey(key) {
			continue
		}
		length := closingQuote(value[at:], quote)
		if length < 0 {
			return found
		}
		found = append(found, stretch{start: at, end: at + length})
		at += length + len(quote)
	}
}

// closingQuote returns the offset of the first quote that no backslash escapes, or -1.
func closingQuote(text, quote string) int {
	for at := 0; at < len(text); at++ {
		if strings.HasPrefix(text[at:], quote) {
			return at
		}
		if text[at] == '\\' {
			at++
		}
	}
	return -1
}
