package syntax

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/internal/sql/descent"
	"sqlpath.example/sqlpath.git/internal/sql/gen"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// freeText reads the statements that are not made of tokens: SET, RESET and REFRESH of a path. As in
// Spark, they are what is left when the grammar does not fit. For any other it raises the failure.
func (b *builder) freeText(failure *descent.Failure) ast.Statement {
	tokens := b.tokens[:len(b.tokens)-1]
	for len(tokens) > 0 && tokens[len(tokens)-1].Type == gen.SEMICOLON {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 || failure.Cause != descent.Mismatch {
		panic(b.failure(failure))
	}
	whole := ast.Stmt{Span: ast.Span{Start: int(tokens[0].Start), End: int(tokens[len(tokens)-1].End)}, Verb: b.words(tokens[:1])}
	if tokens[0].Type != gen.EXPLAIN {
		return b.setting(whole, tokens, failure)
	}
	start := slices.IndexFunc(tokens[:min(len(tokens), 3)], func(t descent.Token) bool { return isOneOf(b.tokenText(t), "SET", "RESET") })
	if start < 0 || start == 2 && !isOneOf(b.tokenText(tokens[1]), "EXTENDED", "CODEGEN", "COST", "FORMATTED") {
		panic(b.failure(failure))
	}
	inner := ast.Stmt{Span: ast.Span{Start: int(tokens[start].Start), End: whole.End}, Verb: b.words(tokens[start : start+1])}
	return &ast.Explain{Stmt: whole, Mode: b.words(tokens[1:start]), Inner: b.setting(inner, tokens[start:], failure)}
}

func (b *builder) setting(at ast.Stmt, tokens []descent.Token, failure *descent.Failure) ast.Statement {
	rest := strings.TrimSpace(b.text[tokens[0].End:at.End])
	switch at.Verb {
	case "SET":
		return b.setConf(at, tokens[1:], rest, failure)
	case "RESET":
		if len(tokens) == 2 && tokens[1].Type == gen.QUOTED_WORD {
			return &ast.ResetConf{Stmt: at, Key: unquote(rest)}
		}
		if rest != "" && !isPlainKey(rest) {
			panic(invalidReset.New(at.Span))
		}
		return &ast.ResetConf{Stmt: at, Key: rest}
	case "REFRESH":
		if rest == "" {
			panic(emptyRefresh.New(at.Span))
		}
		if !strings.ContainsAny(rest, " \t\r\n") || len(tokens) == 2 && tokens[1].Type == gen.STRING_LITERAL {
			file := ast.File{Span: ast.Span{Start: at.End - len(rest), End: at.End}, Path: rest}
			if tokens[1].Type == gen.STRING_LITERAL && len(tokens) == 2 {
				file.Path = decode(rest)
			}
			at.Wording, at.Touches = ast.Wording{b.source(at.Span)}, &ast.Touches{Files: []ast.File{file}}
			return &ast.Inert{Stmt: at}
		}
		if failure.At <= 1 {
			panic(blankRefresh.New(at.Span))
		}
	}
	panic(b.failure(failure))
}

func (b *builder) setConf(at ast.Stmt, tokens []descent.Token, text string, failure *descent.Failure) ast.Statement {
	if text == "" || text == "-v" {
		return &ast.SetConf{Stmt: at, Verbose: text != ""}
	}
	if tokens[0].Type == gen.ROLE {
		panic(notAllowed.New(at.Span, "SET ROLE"))
	}
	hyphenated, found := b.hyphenated(failure)
	inPathList := tokens[0].Type == gen.PATH && hyphenated.Start > int(tokens[0].Start)
	if found && inPathList && b.parsesAsPath(tokens) {
		panic(b.failure(failure))
	}
	key, value, hasValue := strings.Cut(text, "=")
	quotedKey := tokens[0].Type == gen.QUOTED_WORD && (len(tokens) == 1 || tokens[1].Type == gen.EQUALS)
	if quotedKey {
		key = unquote(b.tokenText(tokens[0]))
		_, value, hasValue = strings.Cut(b.text[tokens[0].End:at.End], "=")
	} else {
		key = strings.TrimSpace(key)
	}
	value = strings.TrimSpace(value)
	last := tokens[len(tokens)-1]
	quotedValue := last.Type == gen.QUOTED_WORD && value == b.tokenText(last) && value[0] == '`'
	isKey := quotedKey || isPlainKey(key)
	switch {
	case quotedValue && !isKey:
		panic(invalidKey.New(at.Span))
	case quotedValue:
		value = unquote(value)
	case !isKey || strings.Contains(value, ";"):
		panic(b.invalidSet(at.Span, tokens, failure))
	}
	return &ast.SetConf{Stmt: at, Key: key, Value: value, HasValue: hasValue}
}

// parsesAsPath reports whether what follows PATH = would be a list of names if hyphens were letters.
func (b *builder) parsesAsPath(tokens []descent.Token) bool {
	for i := 2; i < len(tokens); i += 2 {
		separated := i+1 == len(tokens) || slices.Contains([]descent.TokenType{gen.DOT, gen.COMMA, gen.DASH}, tokens[i+1].Type)
		if !scan.IsWord(tokens[i].Type) || !separated {
			return false
		}
	}
	return len(tokens)%2 == 1
}

// invalidSet gives Spark's condition, but says what went wrong if the statement began as one of the grammar's.
func (b *builder) invalidSet(at ast.Span, tokens []descent.Token, failure *descent.Failure) *sqlerr.Error {
	err := invalidSet.New(at)
	switch tokens[0].Type {
	case gen.VAR, gen.VARIABLE, gen.PATH, gen.CATALOG, gen.TIME, gen.TAG:
		cause := b.failure(failure)
		err.Message, err.Span = cause.Message, cause.Span
	}
	return err
}

func isPlainKey(key string) bool {
	return key != "" && !strings.ContainsFunc(key, func(r rune) bool {
		return !strings.ContainsRune(`.:\`+ast.Hole, r) && !scan.IsPlainWord(string(r))
	})
}
