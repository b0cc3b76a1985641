package terminal

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chzyer/readline"

	"sqlpath.example/sqlpath.git/internal/complete"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/shell"
)

// completionTime is how long a slow catalog may hold up a key.
const completionTime = 2 * time.Second

// completer is given a line and a cursor. The offsets of its answer are in that line.
type completer func(line string, cursor int) complete.Completion

// complete takes in the earlier lines of the statement.
func (t *terminal) complete(ctx context.Context, line string, cursor int) complete.Completion {
	ctx, cancel := context.WithTimeout(ctx, completionTime)
	defer cancel()
	earlier := t.pending.String() + unfold(line[:cursor])
	c := shell.Complete(ctx, t.shell.Session, earlier+unfold(line[cursor:]), len(earlier))
	c.Start, c.End = c.Start-len(earlier)+cursor, c.End-len(earlier)+cursor
	if c.Start < 0 || c.End > len(line) { // A backtick was opened on another line.
		return complete.Completion{Start: cursor, End: cursor}
	}
	c.Offers = slices.DeleteFunc(c.Offers, func(o complete.Offer) bool { return !isShowable(o.Text) })
	return c
}

// keys sees each key before the editor does, and answers its requests to complete.
type keys struct {
	complete completer
	last     rune
	// completed is the line with its one offer in place, and cursor the end of that. The editor itself can only append.
	completed []rune
	cursor    int
}

func (k *keys) filter(key rune) (rune, bool) {
	k.last = key
	switch key {
	case pastedTab:
		return readline.CharTab, true
	case readline.CharCtrlZ:
		// It would stop the parent process too. Refusing a key makes the editor
		// read ahead, so it becomes one that does nothing.
		return readline.CharBell, true
	}
	return key, true
}

// Do implements [readline.AutoCompleter].
func (k *keys) Do(runes []rune, cursor int) (endings [][]rune, shared int) {
	line, before := string(runes), string(runes[:cursor])
	isTab := k.last == readline.CharTab
	switch {
	case k.last == pastedTab, isTab && strings.TrimSpace(before) == "":
		return [][]rune{{'\t'}}, 0
	case !isTab && strings.TrimRight(before, " \t") != before:
		return nil, 0 // a space was typed while the menu was open
	}
	c := k.complete(line, len(before))
	if len(c.Offers) == 1 && isTab {
		head := line[:c.Start] + c.Offers[0].Text
		k.completed, k.cursor = []rune(head+line[c.End:]), utf8.RuneCountInString(head)
		return nil, 0
	}
	word := before[c.Start:]
	return menu(c.Offers, word), utf8.RuneCountInString(word)
}

// OnChange implements [readline.Listener].
func (k *keys) OnChange([]rune, int, rune) (line []rune, cursor int, changed bool) {
	line, k.completed = k.completed, nil
	return line, k.cursor, line != nil
}

// maxOffers keeps the menu on the screen.
const maxOffers = 60

// menu returns what the offers add to a word.
func menu(offers []complete.Offer, word string) (endings [][]rune) {
	width := screenWidth()
	for _, offer := range offers {
		if report.Width(offer.Text)+2 >= width {
			return nil // the editor divides by zero in a menu of no columns
		}
		if len(offer.Text) >= len(word) && strings.EqualFold(offer.Text[:len(word)], word) {
			endings = append(endings, []rune(offer.Text[len(word):]))
		}
	}
	if len(endings) == 1 && len(offers) > 1 { // The editor would take it, although others fit too.
		return nil
	}
	if len(endings) > maxOffers {
		// With the last of a sorted list kept, what all have in common is unchanged.
		endings = append(endings[:maxOffers-1], endings[len(endings)-1])
	}
	return endings
}
