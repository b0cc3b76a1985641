package registry

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/secret"
)

// fileMayHoldSecret judges all that a reader of an entry's file sees, which is more
// than the entry: comments, and values that a later line overrides.
func fileMayHoldSecret(text []byte) bool {
	e, err := decodeEntry("", text)
	if err != nil || e.holdsAnySecret() {
		return true
	}
	unwrapped := strings.NewReplacer("\\\r\n", "", "\\\n", "", "\r", "\n").Replace(string(text))
	return slices.ContainsFunc(strings.Split(unwrapped, "\n"), lineMayHoldSecret)
}

func lineMayHoldSecret(line string) bool {
	if strings.IndexAny(strings.TrimSpace(line), "#!") == 0 && !strings.HasPrefix(line, notesPrefix) {
		return commentMayHoldSecret(line)
	}
	file, err := parseCatalogFile([]byte(line))
	if err != nil {
		return true
	}
	e, _ := join("", "", file.Map(), file.notes) // One line is no whole entry.
	return e.holdsAnySecret() || commentMayHoldSecret(e.Comment)
}

func (e Entry) holdsAnySecret() bool { return slices.ContainsFunc(e.Keys(), e.holdsSecret) }

// commentMayHoldSecret takes whatever follows a secret's key for its value, since prose has no syntax to go by.
func commentMayHoldSecret(comment string) bool {
	const separators = " \t\f\n=:#!\"'"
	rest := strings.ReplaceAll(comment, `\`, "") // A property that was commented out keeps Java's escapes.
	if (Entry{Properties: map[string]string{"comment": rest}}).holdsSecret("comment") {
		return true
	}
	rest = trinoReference().ReplaceAllLiteralString(rest, secret.Mask) // A variable's name is no key.
	for {
		end := strings.IndexAny(rest, separators)
		if end < 0 {
			return false
		}
		word := rest[:end]
		rest = strings.TrimLeft(rest[end:], separators)
		if secret.IsKey(word) {
			value := strings.TrimSpace(rest)
			_, isReference, err := parseReference(value)
			return value != secret.Mask && (!isReference || err != nil)
		}
	}
}
