package complete

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/scan"
)

// withSelectItems fills a select list that ends too soon. The parser would take its FROM for a column.
func withSelectItems(text string) string {
	var out strings.Builder
	done, previous := 0, ""
	for _, span := range scan.Lexemes(text) {
		token := strings.ToUpper(text[span.Start:span.End])
		if token == "FROM" && (previous == "," || previous == "SELECT") {
			out.WriteString(text[done:span.Start] + "1 ")
			done = span.Start
		}
		previous = token
	}
	return out.String() + text[done:]
}

// closers returns what would end the brackets, CASEs and BETWEENs that a text leaves open.
func closers(text string) string {
	const afterCase, afterWhen, afterThen, afterBetween = " WHEN 1 THEN 1 END", " THEN 1 END", " END", " AND 1"
	var open []string
	// closeTo drops the innermost that is one of some closers, and all that is within it.
	closeTo := func(ends ...string) (found bool) {
		for i, closer := range slices.Backward(open) {
			if slices.Contains(ends, closer) {
				open = open[:i]
				return true
			}
			if closer == ")" {
				break
			}
		}
		return false
	}
	inCase := func(next string) {
		if closeTo(afterCase, afterWhen, afterThen) && next != "" {
			open = append(open, next)
		}
	}
	for _, span := range scan.Lexemes(text) {
		switch token := strings.ToUpper(text[span.Start:span.End]); token {
		case "(":
			open = append(open, ")")
		case "[":
			open = append(open, "]")
		case ")", "]":
			closeTo(token)
		case "BETWEEN":
			open = append(open, afterBetween)
		case "AND":
			if len(open) > 0 && open[len(open)-1] == afterBetween {
				open = open[:len(open)-1]
			}
		case "CASE":
			open = append(open, afterCase)
		case "WHEN":
			inCase(afterWhen)
		case "THEN", "ELSE":
			inCase(afterThen)
		case "END":
			inCase("")
		}
	}
	if len(open) == 0 {
		return ""
	}
	slices.Reverse(open)
	return "\n" + strings.Join(open, "")
}
