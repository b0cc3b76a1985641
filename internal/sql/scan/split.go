package scan

import (
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
)

// Splitter finds the statements of a script. It reads tokens and no grammar, so
// that a fault in one statement leaves the others alone.
type Splitter struct {
	scanner
	// end is the end of the last token of the current statement.
	end int
	// fuel is how many more bytes may be searched in vain for the END of a block, which keeps the work linear.
	fuel int
	// unfinished says that a quote, comment or block was left open, or that the last statement has no semicolon.
	unfinished bool
	// leftOpen says that it was a quote or a comment.
	leftOpen bool
}

// NewSplitter returns a Splitter at the start of a script.
func NewSplitter(script string) *Splitter {
	return &Splitter{scanner: newScanner(script), fuel: 8*len(script) + 1<<20}
}

// Complete reports whether a script ends with a finished statement and its
// semicolon, with no quote, comment or block left open. A shell reads lines until it does.
func Complete(script string) bool {
	splitter, statements := NewSplitter(script), 0
	for _, ok := splitter.Next(); ok; _, ok = splitter.Next() {
		statements++
	}
	return statements > 0 && !splitter.unfinished
}

// Next returns the next statement, without its semicolon and the comments around it.
func (s *Splitter) Next() (span ast.Span, ok bool) {
	first, start := s.token()
	for first == gen.SEMICOLON {
		first, start = s.token()
	}
	if first == gen.EOF {
		return ast.Span{}, false
	}
	second := s.peek()
	switch {
	case first == gen.SET && !isAny(second, gen.VAR, gen.VARIABLE, gen.PATH), first == gen.ADD, first == gen.LIST:
		s.skipFreeText()
	case first == gen.BEGIN && second != gen.SEMICOLON && second != gen.TRANSACTION:
		s.skipBlock()
	case first == gen.CREATE && s.skipToProcedureBody():
		s.skipBlock()
	}
	for last := first; last != gen.SEMICOLON; last, _ = s.token() {
		if last == gen.EOF {
			s.unfinished = true
			break
		}
	}
	return ast.Span{Start: start, End: s.end}, true
}

// token reads a token. A ${variable} is a word, and an unclosed comment takes the rest of the script.
func (s *Splitter) token() (descent.TokenType, int) {
	next, start := s.next()
	if next == gen.STRAY_CHARACTER {
		switch s.text[start] {
		case '$':
			next, s.position = gen.WORD, s.variableEnd(start)
		case '/':
			s.position, s.leftOpen = len(s.text), true
		case '\'', '"', '`':
			s.unfinished, s.leftOpen = true, true
		}
	}
	if next != gen.SEMICOLON && next != gen.EOF {
		s.end = s.position
	}
	return next, start
}

func (s *Splitter) peek() descent.TokenType {
	position := s.position
	next, _ := s.next()
	s.position = position
	return next
}

func (s *Splitter) variableEnd(dollar int) int {
	const maxName = 256
	rest := s.text[dollar+1 : min(dollar+maxName, len(s.text))]
	if end := strings.IndexAny(rest, "} \t\n"); end > 0 && rest[0] == '{' && rest[end] == '}' {
		return dollar + len("$") + end + len("}")
	}
	if rest != "" && rest[0] == '$' {
		s.unfinished, s.leftOpen = true, true
	}
	return dollar + 1
}

// skipFreeText moves up to the semicolon of SET or ADD JAR, where a quote or comment cannot start within a word.
func (s *Splitter) skipFreeText() {
	for {
		if rest := s.text[s.position:]; s.position == s.end && startsQuoteOrComment(rest, s.text[s.position-1]) {
			s.position++
			s.end++
		} else if next := s.peek(); next == gen.SEMICOLON || next == gen.EOF {
			return
		} else {
			s.token()
		}
	}
}

func startsQuoteOrComment(rest string, before byte) bool {
	if strings.HasPrefix(rest, "/*") || strings.HasPrefix(rest, "--") {
		return true
	}
	inWord := IsWordByte(before) || before >= 0x80
	return inWord && (strings.HasPrefix(rest, "'") || strings.HasPrefix(rest, `"`))
}

// skipToProcedureBody moves past the BEGIN of CREATE PROCEDURE, if that is the statement.
func (s *Splitter) skipToProcedureBody() bool {
	for s.peek() == gen.OR || s.peek() == gen.REPLACE {
		s.token()
	}
	if s.peek() != gen.PROCEDURE {
		return false
	}
	for depth := 0; s.peek() != gen.SEMICOLON && s.peek() != gen.EOF; {
		switch next, _ := s.token(); {
		case next == gen.LEFT_PAREN:
			depth++
		case next == gen.RIGHT_PAREN:
			depth--
		case next == gen.BEGIN && depth == 0:
			return true
		}
	}
	return false
}

// skipBlock moves from just after BEGIN to just after its END. If there is none, the block is taken to
// stop at an END that lacks the semicolon before it, or else not to be a block.
func (s *Splitter) skipBlock() {
	start := s.position
	block := blockReader{depth: 1}
	for s.fuel > 0 && block.depth > 0 {
		next, _ := s.token()
		if next == gen.EOF {
			s.fuel -= s.position - start
			break
		}
		block.read(next, s)
	}
	if block.depth > 0 {
		s.unfinished = s.unfinished || block.looseEnd == 0
		s.position = max(start, block.looseEnd)
		s.end = s.position
	}
}

// blockReader counts BEGIN and END, which are keywords only where a statement can start.
type blockReader struct {
	depth int
	// head is the first token of the current statement or clause, or EOF before it.
	head, previous descent.TokenType
	// cases counts the open CASE expressions of the current statement.
	cases int
	// looseEnd is the end of the first END that would close the block had a semicolon come before it.
	looseEnd int
}

func (b *blockReader) read(next descent.TokenType, s *Splitter) {
	switch {
	case next == gen.SEMICOLON:
		b.head, b.cases = gen.EOF, 0
	case b.head == gen.EOF:
		b.start(next, s)
	case next == gen.CASE && b.previous != gen.END && b.previous != gen.DOT:
		b.cases++
	case next == gen.END && b.cases > 0:
		b.cases--
	case next == gen.END:
		endsStatement := endsOperand(b.previous) && isAny(s.peek(), gen.SEMICOLON, gen.EOF)
		if endsStatement && b.depth == 1 && b.looseEnd == 0 {
			b.looseEnd = s.position
		}
	case next == gen.HANDLER && b.head == gen.DECLARE:
		b.head = gen.HANDLER
	case next == gen.BEGIN && b.head == gen.HANDLER && opensAction(b.previous, s.peek()):
		b.head = gen.EOF
		b.depth++
	case b.cases == 0 && opensBody(b.head, next):
		b.head = gen.EOF
	}
	b.previous = next
}

func (b *blockReader) start(first descent.TokenType, s *Splitter) {
	after := s.peek()
	switch {
	case after == gen.COLON && !isAny(first, gen.IF, gen.ELSEIF, gen.WHILE, gen.CASE, gen.WHEN, gen.SELECT):
		s.token() // a label
	case first == gen.BEGIN && after != gen.SEMICOLON && after != gen.TRANSACTION:
		b.depth++
	case first == gen.END:
		b.head = first
		if !isAny(after, gen.IF, gen.CASE, gen.WHILE, gen.REPEAT, gen.LOOP, gen.FOR) {
			b.depth--
		}
	case !isAny(first, gen.NOT, gen.ATOMIC, gen.ELSE, gen.LOOP, gen.REPEAT):
		b.head = first
	}
}

// opensAction tells by its neighbours the BEGIN of a handler's action from a name: it follows a label or a condition.
func opensAction(before, after descent.TokenType) bool {
	return before == gen.COLON || endsOperand(before) && IsWord(after) && after != gen.FROM
}

func opensBody(head, next descent.TokenType) bool {
	switch head {
	case gen.IF, gen.ELSEIF, gen.CASE, gen.WHEN:
		return next == gen.THEN
	case gen.WHILE, gen.FOR:
		return next == gen.DO
	}
	return false
}
