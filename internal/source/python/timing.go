package python

import (
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/resolve"
)

// timedBlock returns the block that a line opens, or the outer one if its body simply runs once.
func timedBlock(line tokens, outer *source.Block) *source.Block {
	runs := resolve.Perhaps
	switch line[0].s {
	case "def":
		runs = resolve.Later
	case "for", "while":
		runs = resolve.Repeatedly
	case "class":
		return outer
	case "with":
		if !line.has("suppress", "raises") {
			return outer
		}
	}
	return &source.Block{Runs: runs, Parent: outer}
}

// noteTiming says when the items that a statement adds can run. Call what it returns once they are added.
func (r *cellReader) noteTiming(statement tokens) (done func()) {
	first, calls := len(r.file.Items), mayCallOwnFunction(statement)
	if calls {
		r.file.NoteCall()
	}
	around := r.blocks[len(r.blocks)-1].timed
	if statement[1:].has("for") && statement[0].s != "async" {
		around = &source.Block{Runs: resolve.Repeatedly, Parent: around}
	}
	if statement.has("lambda") {
		around = &source.Block{Runs: resolve.Later, Parent: around}
	}
	mayBeSkipped := statement[1:].has("if", "and", "or") || statement.has("elif", "except", "assert")
	return func() {
		for i := first; i < len(r.file.Items); i++ {
			r.file.Items[i].Block = around
			if mayBeSkipped {
				r.file.Items[i].Block = &source.Block{Runs: resolve.Perhaps, Parent: around}
			}
		}
		if calls {
			r.file.NoteCall()
		}
	}
}

// noteTimingOfMagic is like noteTiming. A magic is met before its indentation is, so one in any block is taken to run at any time.
func (r *cellReader) noteTimingOfMagic(start int) (done func()) {
	first, isIndented := len(r.file.Items), start > 0 && strings.ContainsRune(" \t", rune(r.code.Content[start-1]))
	return func() {
		for i := first; isIndented && i < len(r.file.Items); i++ {
			r.file.Items[i].Block = &source.Block{Runs: resolve.Later}
		}
	}
}

// plainCalls are the words before a bracket that lead to no code of the file.
var plainCalls = strings.Fields(`sql table show display collect count first format print len str int info
	createTempView createOrReplaceTempView setCurrentDatabase setCurrentCatalog
	return if elif while in not and or`)

// mayCallOwnFunction reports whether other code of the file may run during a statement.
func mayCallOwnFunction(statement tokens) bool {
	for i, t := range statement {
		isCallee := t.kind == wordToken && statement.word(i-1) != "def" && !slices.Contains(plainCalls, t.s) || t.s == ")" || t.s == "]"
		if isCallee && statement.word(i+1) == "(" {
			return true
		}
	}
	return statement.word(0) == "@" || statement.has("yield", "await")
}

// activeCalls are those of the calls that are not read which may change what names mean.
var activeCalls = strings.Fields(`sql exec newSession run_cell_magic run_line_magic dropTempView dropGlobalTempView createTable createExternalTable`)

// isPassive reports whether the call at token i, which is not read, only uses names. A pipeline's decorator creates a table.
func isPassive(statement tokens, i int) bool {
	return statement.word(0) != "@" && !slices.Contains(activeCalls, statement[i].s)
}

// has reports whether one of some words is among the tokens, at any depth.
func (ts tokens) has(words ...string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return slices.Contains(words, t.s) })
}
