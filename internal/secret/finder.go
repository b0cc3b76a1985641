package secret

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/internal/sql/poll"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
)

// place says what a text of SQL is a part of.
type place struct {
	// depth counts the strings and comments around it.
	depth int
	// inComment says that it may be any piece of a statement, such as one option.
	inComment bool
	poller    poll.Poller
}

// maxDepth ends the search for SQL in a string in a string.
const maxDepth = 4

func mayHoldSecret(text string) bool {
	return strings.Contains(text, "://") || strings.Contains(text, "sig=") || clues.foundIn(text)
}

func inSQL(text string, p place) []stretch {
	switch {
	case !mayHoldSecret(text):
		return nil
	case p.depth > maxDepth:
		return []stretch{{end: len(text), needed: true}}
	}
	f := finder{text: text, place: p, tokens: scan.Plain(text, p.poller)}
	f.walk()
	return merged(f.found)
}

// finder goes once through the tokens of a text.
type finder struct {
	text string
	place
	// tokens end with EOF.
	tokens []descent.Token
	found  []stretch
	// inScript says that SET may assign a variable.
	inScript bool
	statement
}

// statement is what a finder knows of the statement that it is in.
type statement struct {
	// assigns says that SET is followed by columns or properties.
	assigns bool
	// configures says that any bracket lists a catalog's properties.
	configures bool
	// usesValues says that its strings go to a catalog, a setting or a variable, or are run as SQL.
	usesValues bool
	// compares says that a query or a condition has begun, where "token = 'x'" is about data.
	compares bool
	// brackets holds those that are open, innermost last.
	brackets []bracket
}

type bracket struct {
	kind bracketKind
	// commas counts those directly inside.
	commas int
}

type bracketKind int

const (
	otherBracket bracketKind = iota
	propertyList
	mapArguments
)

func (f *finder) walk() {
	for i := range f.tokens {
		f.poller.Step()
		f.comments(f.token(i-1).End, f.tokens[i].Start)
	}
	for i := 0; f.is(i) != gen.EOF; {
		f.poller.Step()
		i = f.step(i)
	}
}

// step reads what starts at a token, and returns the index of the next one to read.
func (f *finder) step(i int) int {
	switch t := f.is(i); {
	case t == gen.SEMICOLON:
		f.statement = statement{}
	case t == gen.LEFT_PAREN:
		f.brackets = append(f.brackets, bracket{kind: f.kindOf(i)})
	case t == gen.RIGHT_PAREN && len(f.brackets) > 0:
		f.brackets = f.brackets[:len(f.brackets)-1]
	case t == gen.COMMA && len(f.brackets) > 0:
		f.brackets[len(f.brackets)-1].commas++
	case t == gen.SET && f.startsSetting(i):
		return f.setting(i + 1)
	case !f.inComment && f.isMisquoted(i):
		return f.rest(i)
	case f.isQuoted(i):
		f.quoted(i)
		return f.property(f.body(i), i, i+1)
	case scan.IsWord(t):
		f.noteKeyword(i)
		return f.word(i)
	}
	return i + 1
}

func (f *finder) noteKeyword(i int) {
	switch f.is(i) {
	case gen.BEGIN:
		f.inScript = true
	case gen.ALTER:
		f.assigns = true
	case gen.UPDATE:
		f.assigns, f.compares = true, true
	case gen.SELECT, gen.WHERE, gen.WHEN, gen.ON, gen.HAVING, gen.VALUES, gen.RETURN, gen.CHECK, gen.PARTITION:
		f.compares = true
	case gen.DECLARE, gen.IMMEDIATE:
		f.usesValues = true
	case gen.SET:
		f.usesValues = f.usesValues || !f.assigns && f.is(i-1) != gen.PIPE
		f.compares = f.compares || f.is(i-1) == gen.PIPE
	case gen.CATALOG:
		if f.is(i-1) == gen.CREATE || f.is(i-1) == gen.ALTER {
			f.configures, f.usesValues = true, true
		}
	}
}

func (f *finder) kindOf(open int) bracketKind {
	if f.is(open-1) == gen.EQUALS { // CREDENTIALS = (...)
		open--
	}
	opener := f.spelling(open - 1)
	// A table may be called "properties".
	isName := isOneOf(f.spelling(open-2), ".", "table", "exists", "view", "function", "into", "as")
	switch {
	case f.configures, !isName && isOneOf(opener, listOpeners...):
		return propertyList
	case strings.EqualFold(opener, "map"):
		return mapArguments
	}
	return otherBracket
}

var listOpeners = []string{
	"options", "with", "properties", "tblproperties", "dbproperties", "serdeproperties",
	"credential", "credentials", "encryption", "format_options", "copy_options",
}

func (f *finder) innermost() bracket {
	if len(f.brackets) == 0 {
		return bracket{}
	}
	return f.brackets[len(f.brackets)-1]
}

func (f *finder) inList() bool { return f.innermost().kind == propertyList }

// word reads a name with dots and dashes in it, which may be a key or start a URL that has no quotes.
func (f *finder) word(first int) int {
	end := first + 1
	for f.touches(end) && f.continuesKey(end) {
		end++
	}
	key := f.between(first, end)
	switch {
	case strings.Contains(key, "://"), key == "jdbc" && f.is(end) == gen.COLON:
		for f.touches(end) && f.is(end) != gen.EOF {
			end++
		}
		f.addAll(int(f.tokens[first].Start), inValue(f.between(first, end)), true)
		return end
	case f.lacksSET(key, first, end) && IsKey(key):
		return f.setting(first)
	case strings.EqualFold(key, "identified") && f.is(end) == gen.BY && f.isString(end+1):
		f.literal(end+1, true)
		return end + 2
	}
	return f.property(key, first, end)
}

func (f *finder) continuesKey(i int) bool {
	t := f.is(i)
	return t == gen.DOT || t == gen.DASH || f.isNumber(i) || scan.IsWord(t) && t != gen.QUOTED_WORD
}

// isMisquoted reports whether a quote is out of place at a token, so that the ones after it may be inside out.
func (f *finder) isMisquoted(i int) bool {
	runsIntoWord := f.touches(i+1) && (scan.IsWord(f.is(i+1)) || f.isNumber(i+1))
	return f.isStrayQuote(i) || f.isString(i) && runsIntoWord
}

// rest gives up on tokens, and takes for secret all that follows the next secret key, and any credentials in a URL.
func (f *finder) rest(i int) int {
	start := int(f.tokens[i].Start)
	f.addAll(start, inValue(f.text[start:]), true)
	for at := start; at < len(f.text); at++ {
		key := f.text[at : len(f.text)-len(strings.TrimLeft(f.text[at:], keyBytes))]
		at += len(key)
		if IsKey(key) {
			f.found = append(f.found, stretch{start: at + 1, end: len(f.text), needed: true})
			break
		}
	}
	return len(f.tokens) - 1
}

func (f *finder) addAll(offset int, secrets []stretch, needed bool) {
	for _, s := range secrets {
		f.found = append(f.found, stretch{start: offset + s.start, end: offset + s.end, needed: needed})
	}
}
