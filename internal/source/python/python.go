// Package python finds what Python code asks of its Spark session, without running it.
package python

import (
	"slices"
	"strings"
	"sync"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/magic"
	"sqlpath.example/sqlpath.git/internal/source/unread"
)

// Reader takes any file for Python.
type Reader struct{}

// Read implements [source.Reader].
func (Reader) Read(f *source.File) (bool, error) {
	k := NewKernel(f)
	k.Add(f.Text)
	k.Close()
	return true, nil
}

// Kernel is what the cells of one file share.
type Kernel struct {
	// PredefinesSQL says that there is a function sql, as on Databricks.
	PredefinesSQL bool

	file *source.File
	// sessions are the variables known to hold a Spark session.
	sessions map[string]bool
	origins  *origins
	flow
	// functions holds the names that the file defines.
	functions map[string]bool
	handOvers []handOver
	// usedOtherwise holds the variables whose strings are not only Spark's.
	usedOtherwise map[string]bool
	// combinesRows says that some DataFrame is used in a way that an added column could break.
	combinesRows bool
	// usesSpark, usesDelta and hasClient tell of the whole file.
	usesSpark, usesDelta, hasClient func() bool
	// allCode returns the statements of every cell, once they have been read.
	allCode func() string
}

// NewKernel returns a kernel that adds items to a file. Close it after the last cell.
func NewKernel(f *source.File) *Kernel {
	k := &Kernel{
		file: f, sessions: map[string]bool{}, functions: map[string]bool{}, usedOtherwise: map[string]bool{},
		origins:   newOrigins(),
		flow:      flow{assignments: map[string][]*step{}, feeds: map[string][]*step{}, shared: map[string]bool{}},
		usesSpark: sync.OnceValue(func() bool { return unread.MentionsSpark(f.Text.Content) }),
		usesDelta: sync.OnceValue(func() bool { return strings.Contains(f.Text.Content, "DeltaTable") }),
		hasClient: sync.OnceValue(func() bool { return sqlClient().MatchString(f.Text.Content) }),
	}
	k.allCode = sync.OnceValue(func() string { return textOf(k.steps) })
	return k
}

// Close does what only the end of the file can tell.
func (k *Kernel) Close() {
	k.noticeStaleQueries()
	k.noticeHandOvers()
	if k.combinesRows {
		k.file.FeedCode()
	}
}

// cellReader reads one cell, or a whole file.
type cellReader struct {
	*Kernel
	evaluator
	blocks  blocks
	current *step
	// A function may be called after code that stands below it, so what that code
	// declares is also put ahead of the first statement in a function.
	firstFunction *block
	firstItem     int
	hoisted       []source.Item
	comments      []source.CommentSpan
}

// Add reads a cell.
func (k *Kernel) Add(t *source.Text) {
	r := &cellReader{Kernel: k, blocks: blocks{newBlock(-1, "")}}
	r.evaluator = evaluator{code: t, variable: r.valueOf}
	l := lexer{s: t.Content, onComment: r.comment, onMagic: r.magic}
	for l.at < len(t.Content) {
		line, indent, err := l.line()
		if err != nil {
			k.file.AddNotice(t, err.at, source.CodeUnreadCode, "the Python was not read from here on: "+err.cause)
			break
		}
		if len(line) > 0 {
			r.line(line, indent)
		}
	}
	k.file.Items = slices.Insert(k.file.Items, r.firstItem, r.hoisted...)
	k.file.AddComments(t, slices.Values(r.comments))
}

func (r *cellReader) valueOf(name string) *source.Text {
	text := r.blocks.lookup(name).text
	if text != nil {
		r.current.reads = append(r.current.reads, name)
	}
	return text
}

func (r *cellReader) comment(start, end int) {
	body := r.code.Content[start+1 : end]
	r.comments = append(r.comments, source.CommentSpan{Start: start, End: end, Body: body})
	// Jupytext comments out a cell's magic, as Databricks does behind its own word.
	words := strings.TrimSpace(body)
	if strings.HasPrefix(words, "MAGIC %sql") || strings.HasPrefix(words, "%%sql") && strings.Contains(r.code.Content, "jupytext") {
		r.file.AddNotice(r.code, start, source.CodeUnreadCode, "this looks like a notebook's cell of SQL, and is not read as one")
	}
}

func (r *cellReader) magic(start, end int) {
	defer r.noteTimingOfMagic(start)()
	line := r.code.Slice(start, end)
	nameEnd := source.WordEnd(r.code.Content, source.Skip(r.code.Content, start, "%"))
	name, isAlone := r.code.Content[start:nameEnd], source.Skip(r.code.Content, nameEnd, source.Blanks) >= end
	switch {
	case line.Content[0] == '?':
	case line.Content[0] == '!':
		unread.Shell.Add(r.file, r.code.Slice(start+1, end), false)
	case name == "%run":
		magic.AddRun(r.file, line)
	case (name == "%sql" || name == "%sparksql") && !isAlone:
		magic.AddSQL(r.file, r.code.Slice(nameEnd, end), true)
	case strings.HasPrefix(name, "%%") || isAlone: // the lines below may be its own
		magic.AddOther(r.file, r.code.Slice(start, len(r.code.Content)), strings.TrimLeft(name, "%"))
	default:
		magic.AddOther(r.file, line, name[1:])
	}
}

var compounds = strings.Fields("if elif else for while try except finally with def class async")

func (r *cellReader) line(line tokens, indent int) {
	r.blocks = r.blocks.leave(indent)
	var body tokens
	if colon := line.index(":"); colon >= 0 && slices.Contains(compounds, line[0].s) {
		line, body = line[:colon+1], line[colon+1:]
	}
	if line[0].s == "while" { // its condition is a part of the loop
		r.blocks = r.blocks.enter(line, indent)
		r.statements(line)
	} else {
		r.statements(line)
		r.blocks = r.blocks.enter(line, indent)
	}
	r.statements(body)
}

func (r *cellReader) statements(line tokens) {
	for _, statement := range line.split(";") {
		if imported := r.origins.noteImport(statement); imported != nil {
			r.blocks.forget(imported)
		} else if len(statement) > 0 {
			r.statement(statement)
		}
	}
}

func (r *cellReader) statement(statement tokens) {
	defer r.noteTiming(statement)()
	r.current = r.begin(r.code, statement, r.blocks)
	r.noteSessions(statement)
	r.blocks.forget(statement.targets())
	for i := range statement {
		switch before := statement.word(i - 1); {
		case statement.word(i+1) != "(":
		case before == "def":
			r.functions[statement[i].s] = true
		case before == ".":
			r.call(statement, i)
		case statement[i].s == "sql" && r.PredefinesSQL:
			r.sql(statement[i], arguments(statement.inside(i+1)))
		}
	}
	r.noteUnread(statement)
	r.origins.note(statement)
	if i := statement.index("=", "+="); i >= 0 {
		r.current.mayGiveString = r.mayBeString(statement[i+1:], nil)
	}
	r.blocks.assign(statement, r.evaluator)
	r.assigned(r.current, statement)
	r.fed(r.current, statement)
}
