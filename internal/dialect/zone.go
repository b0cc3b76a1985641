package dialect

import (
	"cmp"
	_ "embed"
	"strings"
	"time"
)

//go:embed data/zones.txt
var zonesFile string

// offsetPattern is Java's syntax of offsets, in which Spark also allows hours or minutes of one digit.
var offsetPattern = lazyPattern(`^(?:UTC|GMT|UT)?([+-])(?:(\d\d?)|(\d\d)(\d\d)(\d\d)?|(\d\d?):(\d\d?)|(\d\d?):(\d\d):(\d\d))$`)

const maxOffset = 18 * 60 * 60

// isZone reports whether Spark takes text as a time zone.
func isZone(text string) bool {
	_, ok := zoneOffset(text)
	return ok || zoneID(text) != ""
}

// zoneID returns the region or offset that a zone's name stands for, or "" if Java does not know the name.
func zoneID(text string) string {
	for row := range rows(zonesFile) {
		if name, meaning, _ := strings.Cut(row, "\t"); name == text {
			return cmp.Or(meaning, name)
		}
	}
	return ""
}

// zoneOffset returns the seconds east of UTC that text spells.
func zoneOffset(text string) (seconds int, ok bool) {
	m := offsetPattern().FindStringSubmatch(text)
	if m == nil {
		return 0, text == "Z" || text == "UT" || text == "UTC"
	}
	// One alternative matched, so the groups of the others are empty.
	minutes, seconds := atoi(m[4]+m[7]+m[9]), atoi(m[5]+m[10])
	ok = minutes < 60 && seconds < 60
	seconds += (atoi(m[2]+m[3]+m[6]+m[8])*60 + minutes) * 60
	ok = ok && seconds <= maxOffset
	if m[1] == "-" {
		seconds = -seconds
	}
	return seconds, ok
}

// location returns a zone's rules, or UTC if this machine lacks them. Only the
// name of a column depends on it, which is not worth 450 kB of embedded rules.
func location(zone string) *time.Location {
	id := zoneID(zone)
	if seconds, ok := zoneOffset(cmp.Or(id, zone)); ok {
		return time.FixedZone(zone, seconds)
	}
	if rules, err := time.LoadLocation(id); err == nil {
		return rules
	}
	return time.UTC
}
