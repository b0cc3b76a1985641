package dialect

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	dateSyntax  = `([+-]?\d{4,7})(?:-(\d\d?)(?:-(\d\d?))?)?`
	clockSyntax = `(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?)?)?`
)

var (
	datePattern      = lazyPattern(`(?s)^` + dateSyntax + `(?:[ T].*)?$`)
	timePattern      = lazyPattern(`(?i)^T?` + clockSyntax + `\s*([AP]M)?$`)
	timestampPattern = lazyPattern(`^(?:` + dateSyntax + `)?(?:(?:^|[ T])` + clockSyntax + `\s*(.*))?$`)
)

func lazyPattern(syntax string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(syntax) })
}

func dateText(text string) string {
	if t, ok := specialTime(text); ok {
		return formatDate(t)
	}
	m := datePattern().FindStringSubmatch(trimControls(text))
	if m == nil {
		return text
	}
	return formatDate(readDate(m[1:]))
}

func timeText(text string) string {
	m := timePattern().FindStringSubmatch(trimControls(text))
	if m == nil {
		return text
	}
	clock := readClock(m[1:])
	if m[5] != "" {
		clock %= 12 * time.Hour
	}
	if strings.EqualFold(m[5], "PM") {
		clock += 12 * time.Hour
	}
	return time.Time{}.Add(clock).Format("15:04:05.999999999")
}

// timePrecision returns the digits that a TIME literal keeps after the point.
func timePrecision(text string) int {
	if m := timePattern().FindStringSubmatch(trimControls(text)); m != nil {
		return min(max(len(m[4]), 6), 9)
	}
	return 6
}

// timestampText gives a timestamp in UTC if it is an instant, and else ignores its zone.
func timestampText(text string, instant bool) string {
	t, ok := specialTime(text)
	if !ok {
		m := timestampPattern().FindStringSubmatch(trimControls(text))
		if m == nil {
			return text
		}
		t = readDate(m[1:]).Add(readClock(m[4:]))
		if zone := m[8]; instant && zone != "" {
			t = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), location(zone)).UTC()
		}
	}
	return formatDate(t) + t.Format(" 15:04:05.999999")
}

func specialTime(text string) (time.Time, bool) {
	word, _, _ := strings.Cut(strings.ToLower(trimControls(text)), " ")
	switch word {
	case "epoch":
		return time.Unix(0, 0).UTC(), true
	case "now":
		return time.Now().UTC(), true
	case "yesterday":
		return today().AddDate(0, 0, -1), true
	case "today":
		return today(), true
	case "tomorrow":
		return today().AddDate(0, 0, 1), true
	default:
		return time.Time{}, false
	}
}

func today() time.Time { return time.Now().UTC().Truncate(24 * time.Hour) }

// readDate reads the groups of dateSyntax; a timestamp without them is today's.
func readDate(groups []string) time.Time {
	if groups[0] == "" {
		return today()
	}
	return time.Date(atoi(groups[0]), time.Month(max(atoi(groups[1]), 1)), max(atoi(groups[2]), 1), 0, 0, 0, 0, time.UTC)
}

// readClock reads the groups of clockSyntax.
func readClock(groups []string) time.Duration {
	seconds := (atoi(groups[0])*60+atoi(groups[1]))*60 + atoi(groups[2])
	return time.Duration(seconds)*time.Second + time.Duration(atoi((groups[3] + "000000000")[:9]))
}

// formatDate signs a year that four digits cannot hold.
func formatDate(t time.Time) string {
	if t.Year() < 0 || t.Year() > 9999 {
		return fmt.Sprintf("%+05d", t.Year()) + t.Format("-01-02")
	}
	return t.Format(time.DateOnly)
}

// atoi reads digits that a pattern matched; an absent group is 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// trimControls trims as Java's String.trim does.
func trimControls(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}
