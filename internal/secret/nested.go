package secret

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// quoted finds the secrets inside a string or a quoted name, which may be a URL or more SQL.
func (f *finder) quoted(i int) {
	start, end := f.bodyBounds(i)
	body := f.text[start:end]
	if !mayHoldSecret(body) {
		return
	}
	if !f.isString(i) || f.is(i-1) != gen.IMMEDIATE && !startsStatement(body) {
		f.addAll(start, inValue(body), f.usesValues)
		if f.is(i+1) == gen.DOUBLE_BAR && f.isString(i+2) && endsBeforeSecret(body) {
			f.literal(i+2, false)
		}
		return
	}
	sql, offsets := unescape(body, f.text[f.tokens[i].Start])
	for _, s := range inSQL(sql, place{depth: f.depth + 1, poller: f.poller}) {
		// The quotes that a bare value's mask needs would end this string.
		f.found = append(f.found, stretch{start: start + offsets[s.start], end: start + offsets[s.end], needed: s.needed || s.bare || f.usesValues})
	}
}

// endsBeforeSecret reports whether text that is joined on to a value would be secret, as after "&password=".
func endsBeforeSecret(value string) bool {
	return slices.ContainsFunc(inValue(value+"x@host"), func(s stretch) bool { return s.start <= len(value) && len(value) < s.end })
}

func startsStatement(text string) bool {
	text = strings.TrimSpace(text)
	return isOneOf(text[:lengthUntil(text, " \t\r\n")], "select", "with", "insert", "update", "merge", "create", "replace", "alter", "copy", "set")
}

// unescape returns what the body of a string stands for, given the string's first
// byte, and for each offset in that the offset in the body.
func unescape(body string, opening byte) (string, []int) {
	var text strings.Builder
	offsets := make([]int, 0, len(body)+1)
	hasEscapes := opening == '\'' || opening == '"'
	for i := 0; i < len(body); i++ {
		offsets = append(offsets, i)
		c := body[i]
		if hasEscapes && (c == '\\' || c == opening) && i+1 < len(body) {
			i++
			c = body[i]
			if strings.IndexByte("nrt", c) >= 0 {
				c = '\n'
			}
		}
		text.WriteByte(c)
	}
	return text.String(), append(offsets, len(body))
}

// comments finds the secrets between two tokens, where people leave the options that they have switched off.
func (f *finder) comments(from, to int32) {
	gap := f.text[from:to]
	if !mayHoldSecret(gap) {
		return
	}
	// With the marks turned into line ends, no mask can take one away.
	end := int(from)
	for line := range strings.SplitAfterSeq(commentMarks.Replace(gap), "\n") {
		end += len(line)
		text := strings.TrimLeft(line, "- \t")
		f.commentLine(end-len(text), strings.TrimRight(text, "\\ \t\n")) // a last backslash carries a comment on to the next line
	}
}

var commentMarks = strings.NewReplacer("/*", "\n\n", "*/", "\n\n", "\r", "\n")

func (f *finder) commentLine(at int, text string) {
	if !mayHoldSecret(text) {
		return
	}
	// It may be SQL or anything else, such as a URL with no quotes to end it.
	for _, s := range slices.Concat(inSQL(text, place{depth: f.depth + 1, inComment: true}), inValue(text)) {
		start := len(strings.TrimRight(text[:s.start], "/")) // a slash and a mask would open a comment
		f.found = append(f.found, stretch{start: at + start, end: at + s.end})
	}
}
