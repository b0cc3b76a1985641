package subst

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
)

// PlacedHole is a hole, and where it stands.
type PlacedHole struct {
	ast.Span
	// InString says that it is within a string, and InName that it is only a part of a name.
	InString, InName bool
}

// PlacedHoles returns the holes of the text that are not in comments.
func (t Text) PlacedHoles() []PlacedHole {
	holes := Holes(t.SQL)
	if holes == nil {
		return nil
	}
	var found []PlacedHole
	for class, token := range scan.Lexemes(t.SQL) {
		for ; len(holes) > 0 && holes[0].Start < token.End; holes = holes[1:] {
			if class != scan.Comment {
				inName := class == scan.Code && (t.SQL[token.Start] == '`' || isJoined(t.SQL, holes[0]))
				found = append(found, PlacedHole{holes[0], class == scan.String, inName})
			}
		}
	}
	return found
}

// isJoined reports whether a dot or an underscore ties a hole to the rest of a name.
// A letter does not: in "FROM orders${filter}" the value may well start with a space.
func isJoined(text string, hole ast.Span) bool {
	before, after := text[max(hole.Start-1, 0):hole.Start], text[hole.End:min(hole.End+1, len(text))]
	return strings.ContainsAny(before+after, "._")
}

// HasHole reports whether a variable is left unsubstituted anywhere, comments included.
func (t Text) HasHole() bool { return ast.HasHole(t.SQL) }
