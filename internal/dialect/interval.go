package dialect

import (
	"fmt"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
)

// field is a part of an interval.
type field int

const (
	year field = iota
	month
	day
	hour
	minute
	second
)

const microsPerSecond = 1_000_000

// fields gives each field's size, in months or microseconds, and the text that
// sets it off from the field before.
var fields = [...]struct {
	name, separator string
	size            uint64
}{
	year:   {"YEAR", "", 12},
	month:  {"MONTH", "-", 1},
	day:    {"DAY", "", 24 * 60 * 60 * microsPerSecond},
	hour:   {"HOUR", " ", 60 * 60 * microsPerSecond},
	minute: {"MINUTE", ":", 60 * microsPerSecond},
	second: {"SECOND", ":", microsPerSecond},
}

// interval is a number of months or of microseconds, and the fields that show it.
type interval struct {
	amount   int64
	from, to field
}

func intervalName(words []string) string {
	v, ok := readInterval(words)
	if !ok {
		return "INTERVAL " + strings.Join(words, " ")
	}
	return "INTERVAL '" + v.text() + "' " + v.qualifier()
}

func intervalType(words []string) *catalog.Type {
	v, ok := readInterval(words)
	if !ok {
		return nil
	}
	return catalog.ScalarType("interval " + strings.ToLower(v.qualifier()))
}

func (v interval) qualifier() string {
	if v.from == v.to {
		return fields[v.from].name
	}
	return fields[v.from].name + " TO " + fields[v.to].name
}

func (v interval) text() string {
	var text []byte
	rest := uint64(v.amount)
	if v.amount < 0 {
		text, rest = append(text, '-'), -rest
	}
	for f := v.from; f <= v.to; f++ {
		if f > v.from {
			text = append(text, fields[f].separator...)
		}
		width := 1
		if f >= hour {
			width = 2
		}
		text = fmt.Appendf(text, "%0*d", width, rest/fields[f].size)
		rest %= fields[f].size
	}
	if v.to == second && rest > 0 {
		return strings.TrimRight(string(fmt.Appendf(text, ".%06d", rest)), "0")
	}
	return string(text)
}

// readInterval reads the Words of an ast.Literal. It does not look for
// overflow, which Spark refuses.
func readInterval(words []string) (interval, bool) {
	if len(words) == 4 && words[2] == "TO" {
		return readUnitToUnit(words[0], words[1], words[3])
	}
	if len(words) == 1 {
		words = strings.Fields(strings.TrimPrefix(strings.TrimSpace(strings.ToUpper(words[0])), "INTERVAL"))
	}
	v := interval{from: second, to: year}
	for len(words) >= 2 {
		number := words[0]
		if (number == "-" || number == "+") && len(words) > 2 {
			number, words = number+words[1], words[1:]
		}
		f, size := readUnit(words[1])
		negative, number := cutSigns(number)
		amount, ok := readAmount(number, size)
		if !ok {
			return v, false
		}
		v.add(amount, negative)
		v.from, v.to, words = min(v.from, f), max(v.to, f), words[2:]
	}
	return v, len(words) == 0 && v.valid()
}

// readUnitToUnit reads a value such as '1 02:03' DAY TO MINUTE.
func readUnitToUnit(text, from, to string) (v interval, ok bool) {
	v.from, _ = readUnit(from)
	v.to, _ = readUnit(to)
	negative, text := cutSigns(text)
	numbers := strings.FieldsFunc(text, func(r rune) bool { return r == '-' || r == ':' || r <= ' ' })
	if !v.valid() || len(numbers) != int(v.to-v.from)+1 {
		return v, false
	}
	for i, number := range numbers {
		amount, ok := readAmount(number, fields[v.from+field(i)].size)
		if !ok {
			return v, false
		}
		v.add(amount, negative)
	}
	return v, true
}

func (v interval) valid() bool { return v.from <= v.to && (v.from >= day || v.to <= month) }

func (v *interval) add(amount uint64, negative bool) {
	if negative {
		amount = -amount
	}
	v.amount += int64(amount)
}

// readUnit returns the field that a unit counts towards, and the unit's size, 0 if it is unknown.
func readUnit(word string) (field, uint64) {
	word = strings.TrimSuffix(word, "S")
	switch word {
	case "WEEK":
		return day, 7 * fields[day].size
	case "MILLISECOND":
		return second, 1000
	case "MICROSECOND":
		return second, 1
	}
	for f, known := range fields {
		if known.name == word {
			return field(f), known.size
		}
	}
	return year, 0
}

// cutSigns takes the signs off a number, of which -'-1' has two.
func cutSigns(text string) (negative bool, rest string) {
	rest = strings.TrimLeft(text, "+- \t\r\n")
	return strings.Count(text[:len(text)-len(rest)], "-")%2 == 1, strings.TrimSpace(rest)
}

// readAmount multiplies an unsigned number by size, dropping what is finer than a millionth.
func readAmount(number string, size uint64) (uint64, bool) {
	whole, fraction, _ := strings.Cut(number, ".")
	n, wholeErr := strconv.ParseUint("0"+whole, 10, 64)
	millionths, fractionErr := strconv.ParseUint((fraction + "000000")[:6], 10, 64)
	return n*size + millionths*size/microsPerSecond, wholeErr == nil && fractionErr == nil && size > 0
}
