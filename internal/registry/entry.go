// Package registry keeps catalog definitions, in Trino's terms, in a folder or
// in PostgreSQL. It also stores what package reconcile knows of a Trino server.
package registry

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// OptionPrefix starts the key of a property that is for sqlpath alone.
	// Trino refuses properties that it does not know, so it never sees these.
	OptionPrefix = "sqlpath."
	// LocalConnector is the connector of a catalog that Trino has no match for.
	LocalConnector = "sqlpath"
	// ConnectorKey names the connector in a file. It is never among the properties.
	ConnectorKey = "connector.name"

	maxEntryBytes = 1 << 20
	maxNameLength = 63
	nameRule      = "a lower-case letter, then at most 62 lower-case letters, digits or underscores"
)

var reservedNames = []string{"system", "jmx", "tpch", "tpcds", "memory", "env", "file"}

// Entry is the complete configuration of one catalog.
type Entry struct {
	Name      string
	Connector string
	// Properties hold references unresolved.
	Properties map[string]string
	Comment    string
	// Sealed lists the keys whose values were copied from another entry by a
	// secret reference. They stay secret whatever they are called here.
	Sealed []string
	// Fault is the error that a registry plugin in Trino left on the entry.
	Fault string
}

// checkName reports why a catalog may not be created under a name.
func checkName(name string) error {
	if !IsName(name) {
		return refuse(CodeInvalid, "%q is not a catalog name: use %s", name, nameRule)
	}
	if IsReserved(name) {
		return refuse(CodeReserved, "the name %q is reserved, as are all of %s", name, strings.Join(reservedNames, ", "))
	}
	return nil
}

// IsReserved reports whether a name belongs to Trino, or is the origin of a reference.
func IsReserved(name string) bool { return slices.Contains(reservedNames, name) }

// IsName reports whether s has the form of a catalog's or a connector's name.
func IsName(s string) bool {
	return s != "" && len(s) <= maxNameLength && s[0] >= 'a' && s[0] <= 'z' &&
		consistsOf(s, lowerLetters+digits+"_")
}

const (
	lowerLetters = "abcdefghijklmnopqrstuvwxyz"
	upperLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits       = "0123456789"
)

func consistsOf(s, characters string) bool { return strings.Trim(s, characters) == "" }

// isText reports whether both stores and Trino can hold s unchanged.
func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }

// check reports what is wrong with the entry, its name apart. It quotes no value.
func (e Entry) check() error {
	if !IsName(e.Connector) {
		return fmt.Errorf("%q is not a connector name: use %s", e.Connector, nameRule)
	}
	if !isText(e.Comment) {
		return errors.New("the comment is not UTF-8 text")
	}
	size := len(e.Comment)
	for _, key := range e.Keys() {
		value := e.Properties[key]
		size += len(key) + len(value)
		switch {
		case key == "":
			return errors.New("a property has no key")
		case key == ConnectorKey:
			return errors.New(ConnectorKey + " is not a property: an entry names its connector once, when it is added")
		case !isText(key) || !isText(value):
			return fmt.Errorf("property %q is not UTF-8 text", key)
		}
		if _, _, err := parseReference(value); err != nil {
			return fmt.Errorf("property %q: %w", key, err)
		}
	}
	if size > maxEntryBytes {
		return errors.New("the entry is larger than 1 MiB")
	}
	return nil
}

// Keys returns the keys of the properties, sorted.
func (e Entry) Keys() []string { return slices.Sorted(maps.Keys(e.Properties)) }

func (e Entry) clone() Entry {
	properties := make(map[string]string, len(e.Properties))
	maps.Copy(properties, e.Properties)
	e.Properties, e.Sealed = properties, slices.Clone(e.Sealed)
	return e
}

// notes are the parts of an entry that Trino's layouts have no place for.
type notes struct {
	Comment string            `json:"comment,omitempty"`
	Sealed  []string          `json:"sealed,omitempty"`
	Options map[string]string `json:"options,omitempty"`
}

func (n notes) isEmpty() bool { return n.Comment == "" && len(n.Sealed) == 0 && len(n.Options) == 0 }

// split separates Trino's properties from the rest.
func (e Entry) split() (map[string]string, notes) {
	properties := map[string]string{}
	n := notes{Comment: e.Comment, Sealed: e.Sealed, Options: map[string]string{}}
	for key, value := range e.Properties {
		if option, ok := strings.CutPrefix(key, OptionPrefix); ok {
			n.Options[option] = value
		} else {
			properties[key] = value
		}
	}
	return properties, n
}

// join is the reverse of split. It takes over properties.
func join(name, connector string, properties map[string]string, n notes) (Entry, error) {
	for option, value := range n.Options {
		properties[OptionPrefix+option] = value
	}
	e := Entry{Name: name, Connector: connector, Properties: properties, Comment: n.Comment, Sealed: n.Sealed}
	return e, e.check()
}
