package secret

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// startsSetting reports whether a SET is followed by a setting, and not by a variable, a column or a clause.
func (f *finder) startsSetting(set int) bool {
	next, key := f.is(set+1), f.settingKey(set+1)
	isDotted := strings.ContainsAny(key, ".:")
	switch {
	case f.is(set-1) == gen.PIPE, next == gen.LEFT_PAREN:
		return false
	case f.assigns:
		// The statement before it may lack its semicolon.
		return isDotted && IsKey(key) && !f.compares && strings.Contains(f.text[f.token(set-1).End:f.token(set).Start], "\n")
	case f.inScript, next == gen.VAR, next == gen.VARIABLE:
		return isDotted
	}
	return true
}

// lacksSET reports whether a key starts a setting although SET is misspelled or missing, as in a file of properties.
func (f *finder) lacksSET(key string, first, next int) bool {
	isSparks := strings.HasPrefix(key, "spark.") && strings.Count(key, ".") > 1
	startsStatement := !f.inComment && (first == 0 || f.is(first-1) == gen.SEMICOLON)
	return isSparks && !f.inList() || startsStatement && f.is(next) == gen.EQUALS
}

// setting reads what follows SET. Spark takes that text as it is, whatever its tokens are.
func (f *finder) setting(first int) int {
	start, key := int(f.token(first).Start), f.settingKey(first)
	valueStart := len(f.text) - len(strings.TrimLeft(f.text[start+len(key):], "= \t\r\n"))
	// Spark refuses a value with a semicolon, but what runs on past one is still a part of it.
	last := f.statementEnd(first)
	for n := 0; n < maxSemicolons && f.runsOn(last); n++ {
		last = f.statementEnd(last + 1)
	}
	value := strings.TrimRight(f.text[valueStart:max(valueStart, int(f.tokens[last].Start))], " \t\r\n")
	if IsKey(strings.Trim(key, "'\"`")) {
		f.addAll(valueStart, []stretch{{end: len(value)}}, true)
		return last
	}
	f.addAll(valueStart, inValue(value), true)
	f.assigns, f.usesValues = true, true
	return first
}

func (f *finder) settingKey(first int) string {
	text := f.text[f.token(first).Start:]
	return text[:lengthUntil(text[:min(len(text), maxKeyBytes)], "=; \t\r\n")]
}

// These keep the work linear for a script that has no spaces.
const (
	maxKeyBytes   = 512
	maxSemicolons = 32
)

func (f *finder) runsOn(end int) bool {
	return f.is(end) == gen.SEMICOLON && f.touches(end+1) && f.is(end+1) != gen.EOF && f.is(end+1) != gen.SET
}

func (f *finder) statementEnd(i int) int {
	for f.is(i) != gen.SEMICOLON && f.is(i) != gen.EOF {
		i++
	}
	return i
}
