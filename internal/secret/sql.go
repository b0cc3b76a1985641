package secret

import "strings"

// MaskSQL masks the secret values in SET, in lists of properties or options and
// in URLs, whether or not the text parses. Each masked byte becomes "*" and
// lines are kept, so positions in the text still hold.
func MaskSQL(sql string) string {
	m := masker{sql: sql}
	urlSecrets(sql, m.mask)
	if secretWordEnd(sql) >= 0 || mentionsHeader(sql) {
		m.scan()
	}
	if m.masked == nil {
		return sql
	}
	return string(m.masked)
}

// mentionsHeader reports whether text may hold a key for an HTTP header, which is secret whatever it is called.
func mentionsHeader(text string) bool {
	for before := range strings.SplitSeq(text, ".") {
		before = strings.TrimRight(before, "sS")
		if isWord(before[max(len(before)-len("header"), 0):], "header") {
			return true
		}
	}
	return false
}

type masker struct {
	sql    string
	at     int
	masked []byte // nil until something is masked
}

func (m *masker) mask(start, end int) {
	if m.masked == nil && start < end {
		m.masked = []byte(m.sql)
	}
	for i := start; i < end; i++ {
		if m.sql[i] != '\n' {
			m.masked[i] = '*'
		}
	}
}

func (m *masker) scan() {
	var previous string
	inList, assigns := false, false // assigns: SET means columns or properties in this statement
	for token := m.next(); token != ""; previous, token = token, m.next() {
		switch {
		case token == ";":
			inList, assigns = false, false
		case isWord(token, "update") || isWord(token, "alter"):
			assigns = true
		case token == "(" && opensList(previous),
			isWord(token, "catalog") && (isWord(previous, "create") || isWord(previous, "alter")):
			inList = true
		case isWord(token, "select"):
			inList = false
		case isWord(token, "set") && !assigns:
			m.setting()
		case isWord(previous, "immediate") && isQuote(token[0]):
			if end := secretWordEnd(token); end >= 0 && setsValues(token) {
				m.mask(m.at-len(token)+end, m.at-1)
			}
		case strings.HasPrefix(token, "spark.") && !inList && IsKey(token) && m.peek() == "=":
			m.at -= len(token) // SET is misspelled or missing
			m.setting()
		case (inList || token[0] == '\'') && IsKey(strings.Trim(token, "'\"`")):
			m.propertyValue(inList)
		}
	}
}

func opensList(word string) bool {
	return isWord(word, "options") || isWord(word, "with") || isWord(word, "credential") ||
		isWord(word[max(len(word)-len("properties"), 0):], "properties")
}

// setsValues reports whether the text of a dynamic statement may hold a setting or a property.
func setsValues(text string) bool {
	text = strings.ToLower(text[1:])
	return strings.HasPrefix(strings.TrimSpace(text), "set") ||
		strings.Contains(text, "options") || strings.Contains(text, "properties") || strings.Contains(text, "catalog")
}

// setting masks the rest of a statement that sets a secret key. Spark takes that text as it is.
func (m *masker) setting() {
	m.skipBlanks()
	key := m.sql[m.at : m.at+lengthUntil(m.sql[m.at:], "=; \t\r\n")]
	m.at += len(key)
	if !IsKey(strings.Trim(key, "'\"`")) {
		return
	}
	start := len(m.sql) - len(strings.TrimLeft(m.sql[m.at:], "= \t\r\n"))
	for token := m.peek(); token != "" && token != ";"; token = m.peek() {
		m.next()
	}
	end := m.at + lengthUntil(m.sql[m.at:], ";") // what looks like a comment is part of the value
	m.mask(start, len(strings.TrimRight(m.sql[:end], " \t\r\n")))
}

// propertyValue masks what follows a secret key. Only in a list may the "=" be left out.
func (m *masker) propertyValue(inList bool) {
	equals := m.peek() == "="
	for m.peek() == "=" || equals && m.peek() == ">" {
		m.next()
	}
	if isWord(m.peek(), "r") { // a raw string
		m.next()
	}
	for value := m.peek(); value != "" && (equals || inList); value = m.peek() {
		quoted := isQuote(value[0])
		if !quoted && (!equals || !inList || strings.Contains(",);", value)) {
			return
		}
		m.next()
		start, end := m.at-len(value), m.at
		if quoted {
			start++
			if value[len(value)-1] == value[0] {
				end--
			}
		}
		m.mask(start, end)
	}
}

func (m *masker) peek() string {
	at := m.at
	token := m.next()
	m.at = at
	return token
}

// next returns a dotted word, quoted text or one sign, and "" at the end.
func (m *masker) next() string {
	m.skipBlanks()
	start := m.at
	if start == len(m.sql) {
		return ""
	}
	m.at++
	if first := m.sql[start]; isQuote(first) {
		for m.at < len(m.sql) && m.sql[m.at] != first {
			if m.sql[m.at] == '\\' && first != '`' {
				m.at++
			}
			m.at++
		}
		m.at = min(m.at+1, len(m.sql))
	} else if isWordByte(first) {
		for m.at < len(m.sql) && isWordByte(m.sql[m.at]) {
			m.at++
		}
	}
	return m.sql[start:m.at]
}

func (m *masker) skipBlanks() {
	for m.at < len(m.sql) {
		switch rest := m.sql[m.at:]; {
		case rest[0] <= ' ':
			m.at++
		case strings.HasPrefix(rest, "--"):
			m.at += lengthUntil(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest, "*/")
			m.at = len(m.sql) - len(after)
		default:
			return
		}
	}
}

func isWord(token, word string) bool {
	return len(token) == len(word) && strings.EqualFold(token, word)
}

func isQuote(c byte) bool { return c == '\'' || c == '"' || c == '`' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c == '-' || c >= 0x80
}
