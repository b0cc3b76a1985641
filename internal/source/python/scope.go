package python

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/source"
)

// block is an indented block of Python, with the variables assigned in it so far.
type block struct {
	// indent is that of the line that opened the block.
	indent  int
	keyword string
	// name is a function's.
	name string
	// values holds a zero value for a variable that is not a known string.
	values map[string]value
	// timed is the innermost block that does not simply run once, which may be this one.
	timed *source.Block
}

type value struct {
	text *source.Text
	// steps counts the assignments that built the text, each of which copies it.
	steps int
}

const (
	maxSteps = 1000
	// maxBlocks is Python's own limit on indentation.
	maxBlocks = 100
)

// blocks are those that enclose a line, outermost first.
type blocks []*block

func newBlock(indent int, keyword string) *block {
	return &block{indent: indent, keyword: keyword, values: map[string]value{}}
}

func (bs blocks) lookup(name string) value {
	inFunction := false
	for _, b := range slices.Backward(bs) {
		// A method does not see the variables of its class.
		if v, ok := b.values[name]; ok && (b.keyword != "class" || !inFunction) {
			return v
		}
		inFunction = inFunction || b.keyword == "def"
	}
	return value{}
}

func (bs blocks) set(name string, v value) {
	if v.steps > maxSteps {
		v = value{}
	}
	bs[len(bs)-1].values[name] = v
}

// forget marks every name among the tokens as unknown.
func (bs blocks) forget(ts tokens) {
	for _, t := range ts {
		if t.kind == wordToken {
			bs.set(t.s, value{})
		}
	}
}

// leave closes the blocks that a line of this indentation is not in. What a
// block assigned is unknown after it, unless the block is sure to have run.
func (bs blocks) leave(indent int) blocks {
	for len(bs) > 1 && bs[len(bs)-1].indent >= indent {
		left := bs[len(bs)-1]
		bs = bs[:len(bs)-1]
		for name, v := range left.values {
			switch left.keyword {
			case "def", "class":
			case "try":
				if bs.lookup(name).text != nil { // an exception would leave it as it was
					v = value{}
				}
				bs.set(name, v)
			case "with":
				bs.set(name, v)
			default:
				bs.set(name, value{})
			}
		}
	}
	return bs
}

// enter opens a block if the line ends with a colon.
func (bs blocks) enter(line tokens, indent int) blocks {
	if line.word(len(line)-1) != ":" || len(bs) > maxBlocks {
		return bs
	}
	if line[0].s == "async" {
		line = line[1:]
	}
	entered := newBlock(indent, line[0].s)
	entered.timed = timedBlock(line, bs[len(bs)-1].timed)
	bs = append(bs, entered)
	if line[0].s == "def" {
		bs[len(bs)-1].name = line.word(1)
		bs.forget(line)
	}
	return bs
}

// function returns the outermost function, or nil.
func (bs blocks) function() *block {
	for _, b := range bs {
		if b.keyword == "def" {
			return b
		}
	}
	return nil
}

// targets returns the names that for, lambda, as and := bind.
func (ts tokens) targets() tokens {
	var targets tokens
	binding := false
	for i, t := range ts {
		switch {
		case t.s == "for" || t.s == "lambda":
			binding = true
		case t.s == "in" || t.s == ":":
			binding = false
		case binding || ts.word(i-1) == "as" || ts.word(i+1) == ":=":
			targets = append(targets, t)
		}
	}
	return targets
}

// assign records what a statement assigns.
func (bs blocks) assign(statement tokens, e evaluator) {
	i := statement.index("=", "+=", "%=", "*=")
	if i < 0 {
		return
	}
	name, right := statement[0].s, statement[i+1:]
	annotated := statement.word(1) == ":" && name != "else" && name != "try"
	steps := max(bs.lookup(name).steps, bs.lookup(right.word(0)).steps) + 1
	setsOneName := (i == 1 || annotated) && right.index("=") < 0
	switch {
	case !setsOneName:
		parts := statement.split(statement[i].s)
		for _, target := range parts[:len(parts)-1] {
			bs.forget(target)
		}
	case statement[i].s == "=":
		if len(right) > 0 && right[0].kind == stringToken {
			steps = 0
		}
		bs.set(name, value{e.expression(right), steps})
	case statement[i].s == "+=":
		bs.set(name, value{e.concatenate(e.variable(name), []tokens{right}), steps})
	default:
		bs.set(name, value{})
	}
}
