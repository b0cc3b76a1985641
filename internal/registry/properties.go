package registry

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/magiconair/properties"
	"golang.org/x/text/encoding/charmap"

	"sqlpath.example/sqlpath.git/internal/javaprops"
)

const (
	// notesPrefix starts the comment that holds an entry's notes, as JSON.
	notesPrefix = "#sqlpath:"
	// endKey is a key that no entry can have. Comments belong to the key that
	// follows them, so it is added to a file to catch the last ones.
	endKey = "\x00"
)

// catalogFile is a parsed NAME.properties.
type catalogFile struct {
	*properties.Properties
	notes notes
}

func parseCatalogFile(data []byte) (catalogFile, error) {
	var file catalogFile
	var text strings.Builder
	for line := range bytes.Lines(data) {
		if rest, ok := bytes.CutPrefix(line, []byte(notesPrefix)); ok {
			if json.Unmarshal(rest, &file.notes) != nil {
				return file, errors.New("its " + notesPrefix + " line is not valid")
			}
			line = []byte("\n")
		}
		decoded, _ := charmap.ISO8859_1.NewDecoder().Bytes(line) // As Trino does; every byte is valid.
		text.Write(decoded)
	}
	var err error
	file.Properties, err = javaprops.Parse(text.String() + "\n\n" + endKey + "=")
	return file, err
}

var connectorLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t\f]*` + regexp.QuoteMeta(ConnectorKey) + `[ \t\f=:]`)
})

// namesConnector tells a catalog's file, even a corrupt one, from other properties.
func namesConnector(data []byte) bool {
	if connectorLine().Match(data) {
		return true
	}
	_, err := decodeEntry("", data) // The key may be spelt with escapes.
	return err == nil
}

func decodeEntry(name string, data []byte) (Entry, error) {
	file, err := parseCatalogFile(data)
	if err != nil {
		return Entry{}, err
	}
	values := file.Map()
	connector, ok := values[ConnectorKey]
	if !ok {
		return Entry{}, errors.New("it has no " + ConnectorKey)
	}
	delete(values, ConnectorKey)
	delete(values, endKey)
	return join(name, strings.ReplaceAll(connector, "-", "_"), values, file.notes)
}

// encodeEntry keeps the comments and the order of keys that a previous file had.
func encodeEntry(e Entry, previous []byte) ([]byte, error) {
	old, err := parseCatalogFile(previous)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	values, n := e.split()
	if !n.isEmpty() {
		out.WriteString(notesPrefix)
		if err := json.NewEncoder(&out).Encode(n); err != nil {
			return nil, err
		}
	}
	keys := slices.Concat(old.Keys(), []string{ConnectorKey}, slices.Sorted(maps.Keys(values)))
	values[ConnectorKey] = e.Connector
	for _, key := range keys {
		for _, comment := range old.GetComments(key) {
			line, _ := charmap.ISO8859_1.NewEncoder().String(escape(comment, isLatin1))
			fmt.Fprintf(&out, "# %s\n", line)
		}
		old.SetComments(key, nil)
		if value, ok := values[key]; ok {
			fmt.Fprintf(&out, "%s=%s\n", escape(key, isPlainInKey), escapeValue(value))
			delete(values, key)
		}
	}
	return out.Bytes(), nil
}

func isLatin1(r rune) bool       { return r <= 0xFF }
func isPlainInValue(r rune) bool { return r >= ' ' && r <= '~' && r != '\\' }
func isPlainInKey(r rune) bool   { return isPlainInValue(r) && !strings.ContainsRune(" =:#!", r) }

func escapeValue(value string) string {
	if strings.HasPrefix(value, " ") || strings.HasSuffix(value, " ") {
		return escape(value, isPlainInKey)
	}
	return escape(value, isPlainInValue)
}

// escape stands in for the library's writer, which turns a character outside
// the Basic Multilingual Plane into "?" and leaves "=" and "#" bare in keys.
func escape(s string, isPlain func(rune) bool) string {
	var out strings.Builder
	for _, r := range s {
		switch {
		case isPlain(r):
			out.WriteRune(r)
		case r == '\\':
			out.WriteString(`\\`)
		case r == '\n':
			out.WriteString(`\n`)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04X`, unit)
			}
		}
	}
	return out.String()
}
