package answers

import (
	"regexp"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/resolve"
)

const (
	kind   = `(?:function|table_function|procedure|table|view|schema|catalog|cte|file|variable|parameter|column)`
	part   = "(?:`(?:[^`]|``)*`|[^\\s`.]+)"
	target = `(?:` + part + `(?:\.` + part + `)+|` + "`.*`" + `|unchecked \([a-z-]+\))`
	// certain lines could hardly be anyone's own comment.
	certain = kind + ` .+ is ` + target + `(?:, via .+)?|row (?:\S+|.* \|(?: .*)?)|warning [a-z]+(?:-[a-z]+)+: .+|error \d+:\d+: \[.+`
	// likely lines are answers only beside a certain one.
	likely = `catalog .+ is \S+|(?:cte|parameter) .+|row(?: .*)?|hint: .+`
)

// Between them these match all that [Of] writes. Any other line that starts with --> is someone's comment, and is left alone.
var (
	certainLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + certain + `|)$`) })
	likelyLine  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + likely + `)$`) })
)

// isCertain is also true of the empty line of a bare -->.
func isCertain(line string) bool { return certainLine().MatchString(line) }

func isAnswer(line string) bool { return isCertain(line) || likelyLine().MatchString(line) }

// Of returns the answer to a statement: what its names mean, its rows, and its faults.
func Of(result *resolve.Result) (lines []string) {
	add := func(parts ...string) {
		line := strings.TrimSpace(phrase.Escape(strings.Join(parts, " ")))
		if rest, isContinued := strings.CutSuffix(line, `\`); isContinued { // Spark would take the next line into the comment.
			line = rest + `\x5c`
		}
		lines = append(lines, line)
	}
	addHint := func(hint string) {
		if hint != "" {
			add("hint:", hint)
		}
	}
	for i := range result.Bindings {
		if line := bindingLine(&result.Bindings[i]); line != "" {
			add(line)
		}
	}
	for _, row := range result.Rows {
		add("row", rowText(row))
	}
	for _, w := range result.Warnings {
		add("warning", w.Code+":", w.Message)
		addHint(w.Hint)
	}
	for _, err := range result.Errors {
		add("error", err.Error())
		addHint(err.Hint)
	}
	return lines
}

// bindingLine is empty for a name that an error tells of, and for those that would only be noise.
func bindingLine(b *resolve.Binding) string {
	line := string(b.Kind) + " " + b.Ref
	switch {
	case b.Status == resolve.Unchecked:
		line += " is unchecked (" + string(b.Unchecked) + ")"
	case b.Status == resolve.Failed || b.Kind == resolve.Column || b.Role == resolve.Create:
		return ""
	case b.Target != nil:
		line += " is " + b.Target.String()
	}
	if len(b.Via) > 0 {
		line += ", via " + strings.Join(phrase.Names(b.Via), ", ")
	}
	return line
}

func rowText(row []*string) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = "NULL"
		if cell != nil {
			cells[i] = *cell
		}
	}
	return strings.Join(cells, " | ")
}
