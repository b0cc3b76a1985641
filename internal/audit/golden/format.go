package golden

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/resolve"
)

const (
	// magic and the version make the first line.
	magic   = "# sqlpath golden file, format "
	version = 1
	arrow   = " -> "
)

// escape keeps a name on one line, and apart from the arrow. Names are compared in this form, and never read back.
func escape(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(phrase.Escape(text), "->", `-\x3e`))
}

func format(blocks []*block) string {
	var out strings.Builder
	out.WriteString(magic + strconv.Itoa(version) + "\n")
	for _, b := range blocks {
		out.WriteString("\n" + b.title + "\n")
		for _, condition := range b.conditions {
			out.WriteString("  error " + condition + "\n")
		}
		holder, indent := "", "  "
		for _, e := range b.entries {
			if e.holder != holder {
				holder, indent = e.holder, "    "
				out.WriteString("  in " + holder + "\n")
			}
			out.WriteString(indent + string(e.role) + " " + string(e.kind) + " " + e.ref + arrow + e.meaning + "\n")
		}
	}
	return out.String()
}

var (
	errForeign = errors.New("this is not one of sqlpath's golden files")
	errDamaged = errors.New("this line is not one that sqlpath writes; mend it, or run sqlpath test --update")

	titleLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z_]+( .+)?$`) })
	entryLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s+(read|write|create|drop) ([a-z_]+) (.*)` + arrow + `(.+)$`)
	})
)

// parse reads a golden file. Its error is errDamaged only if the file is sqlpath's to write anew.
func parse(name, text string) (blocks []*block, err error) {
	_, rest, isOurs := strings.Cut("\n"+text, "\n"+magic)
	if !isOurs {
		return nil, fmt.Errorf("%s: %w", name, errForeign)
	}
	if given, _, _ := strings.Cut(rest, "\n"); strings.TrimSpace(given) != strconv.Itoa(version) {
		return nil, fmt.Errorf("%s: its format is %q, and this sqlpath reads format %d", name, phrase.Clip(strings.TrimSpace(given), 20), version)
	}
	holder := ""
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimRight(line, " \t\r")
		fields := entryLine().FindStringSubmatch(line)
		switch {
		case line == "" || line[0] == '#':
		case titleLine().MatchString(line):
			blocks, holder = append(blocks, &block{title: line}), ""
		case blocks != nil && fields != nil:
			last := blocks[len(blocks)-1]
			last.entries = append(last.entries, entry{holder: holder, role: resolve.Role(fields[1]), kind: resolve.Kind(fields[2]), ref: fields[3], meaning: fields[4]})
		case blocks != nil && strings.HasPrefix(line, "  error "):
			last := blocks[len(blocks)-1]
			last.conditions = append(last.conditions, strings.TrimPrefix(line, "  error "))
		case strings.HasPrefix(line, "  in "):
			holder = strings.TrimPrefix(line, "  in ")
		default:
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, errDamaged)
		}
	}
	return blocks, nil
}
