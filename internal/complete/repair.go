package complete

import (
	"context"
	"errors"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/resolve"
)

// fillers are what a statement may lack where it stops parsing. None names anything that matters.
var fillers = []string{
	"1", "SELECT 1", "= 1", "INT", "BY 1", ",", "JOIN x", "SET x = 1", "ADD COLUMN x INT", "TO x", "COMPUTE STATISTICS", "IS NULL", "AS SELECT 1",
	"WHEN MATCHED THEN DELETE", "ON true WHEN MATCHED THEN DELETE", "USING x ON true WHEN MATCHED THEN DELETE", "THEN DELETE", "VALUES (1)", "()",
}

// What a repair may cost: the faults that it mends, and the bytes that it parses.
const (
	maxRepairs = 10
	maxParsed  = 16 << 20
)

// repair mends a statement until it parses, and keeps the cursor in it.
type repair struct {
	ctx     context.Context
	session *resolve.Session
	parsed  int
}

// attempt is a text, and how far it parsed.
type attempt struct {
	text string
	// result is nil unless it all did. Otherwise unread counts the bytes from the fault on.
	result *resolve.Result
	unread int
}

// sightAt returns what the engine sees at a place, or nil if the statement takes no name there or cannot be mended.
func sightAt(ctx context.Context, session *resolve.Session, p place) *resolve.Sight {
	r := repair{ctx: ctx, session: session}
	head, tail := withSelectItems(p.before)+cursor, withSelectItems(p.after)
	// What is left open may be meant to close at the end, or else at the cursor.
	best := r.try(head + tail + closers(head+tail))
	if best.unread > 0 && tail != "" {
		if closedEarly := r.try(head + closers(head) + tail); closedEarly.result != nil || closedEarly.unread < best.unread {
			best = closedEarly
		}
	}
	result := r.mended(best)
	if result == nil && tail != "" {
		result = r.mended(r.try(head + closers(head)))
	}
	if result == nil {
		return nil
	}
	return result.Sight
}

// mended returns the result of a text once it parses, or nil.
func (r *repair) mended(best attempt) *resolve.Result {
	for range maxRepairs {
		if best.result != nil {
			break
		}
		next := r.mend(best)
		if next.text == best.text {
			break
		}
		best = next
	}
	return best.result
}

func (r *repair) try(text string) attempt {
	text = strings.TrimSpace(text)
	r.parsed += len(text)
	result, err := r.session.Resolve(r.ctx, text, resolve.Cursor(cursor), resolve.Brief(), resolve.Untrusted())
	fault, isAtFault := errors.AsType[*resolve.Error](err)
	if !isAtFault || result.Kind != resolve.Unparsed {
		return attempt{text: text, result: result}
	}
	if fault.Span.Start == 0 && fault.Span.End == len(text) { // The whole statement lacks something, as MERGE does its WHEN.
		return attempt{text: text}
	}
	return attempt{text: text, unread: max(len(text)-fault.Span.Start, 0)}
}

// mend tries each filler at the fault, and the text without the token there, and returns what parses furthest.
func (r *repair) mend(broken attempt) (best attempt) {
	head, tail := broken.text[:len(broken.text)-broken.unread], broken.text[len(broken.text)-broken.unread:]
	if strings.HasPrefix(tail, cursor) { // No name can stand there, though one could after some filler.
		return broken
	}
	var texts []string
	for _, filler := range fillers {
		texts = append(texts, head+"\n"+filler+" "+tail)
	}
	for _, first := range scan.Lexemes(tail) {
		texts = append(texts, head+" "+tail[first.End:])
		break
	}
	best = broken
	for _, text := range texts {
		if r.parsed > maxParsed || best.result != nil {
			break
		}
		if next := r.try(text); next.result != nil || next.unread < best.unread {
			best = next
		}
	}
	return best
}
