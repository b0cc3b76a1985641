package scan

import (
	"iter"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// Class tells code from what only stands within it.
type Class int

// The classes.
const (
	Code Class = iota // backticked names and hints too
	String
	Comment
)

// Lexemes visits the tokens and the comments of any text, however broken.
func Lexemes(text string) iter.Seq2[Class, ast.Span] {
	return func(yield func(Class, ast.Span) bool) {
		for s := newScanner(text); s.position < len(text); {
			if !yield(s.lexeme()) {
				return
			}
		}
	}
}

func (s *scanner) lexeme() (Class, ast.Span) {
	start := len(s.text) - len(strings.TrimLeftFunc(s.text[s.position:], isBlank))
	s.position = s.commentEnd(start)
	if s.position > start {
		return Comment, ast.Span{Start: start, End: s.position}
	}
	class := Code
	if tokenType, _ := s.next(); tokenType == gen.STRING_LITERAL || tokenType == gen.DOLLAR_STRING {
		class = String
	}
	return class, ast.Span{Start: start, End: s.position}
}
