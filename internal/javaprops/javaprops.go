// Package javaprops reads Java's properties files, such as spark-defaults.conf and Trino's catalog files.
package javaprops

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/magiconair/properties"
)

// Parse reads a decoded file. ${...} is left as it is. The error names a line, and quotes nothing.
func Parse(text string) (*properties.Properties, error) {
	// The library continues a line only over LF.
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) + "\n"
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	parsed, err := loader.LoadBytes([]byte(asJavaReads(text)))
	if err != nil {
		var line int // The rest of the message may quote a secret.
		_, _ = fmt.Sscanf(err.Error(), "properties: Line %d", &line)
		return nil, fmt.Errorf("line %d is not in the properties format", line)
	}
	return parsed, nil
}

var pairEscapeOrBlanks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\.|[ \t\f]+$`)
})

// asJavaReads joins escaped surrogate pairs, which the library would read as
// two bad characters, and drops blanks at line ends, as Trino and Spark do.
func asJavaReads(text string) string {
	return pairEscapeOrBlanks().ReplaceAllStringFunc(text, func(match string) string {
		switch {
		case match[0] != '\\':
			return ""
		case len(match) < len(`\uD83D\uDE80`):
			return match
		}
		high, _ := strconv.ParseInt(match[2:6], 16, 32)
		low, _ := strconv.ParseInt(match[8:], 16, 32)
		return string(utf16.DecodeRune(rune(high), rune(low)))
	})
}
