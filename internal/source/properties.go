package source

import (
	"fmt"
	"os"
	"strings"

	"sqlpath.example/sqlpath.git/internal/javaprops"
)

// Setting is one entry of a properties file.
type Setting struct {
	Key, Value string
}

// ReadProperties reads a file such as spark-defaults.conf as Spark does: Java
// properties with their values trimmed. ${...} is left as it is.
func ReadProperties(name string) ([]Setting, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	content, _, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	loaded, err := javaprops.Parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var settings []Setting
	for _, key := range loaded.Keys() {
		value, _ := loaded.Get(key)
		settings = append(settings, Setting{key, strings.TrimFunc(value, isTrimmed)})
	}
	return settings, nil
}

// isTrimmed spares line ends, which can only have been written as escapes.
func isTrimmed(r rune) bool {
	return r <= ' ' && r != '\r' && r != '\n'
}
