// Package python finds what Python code asks of its Spark session, without running it.
package python

import (
	"slices"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/magic"
)

// Reader takes any file for Python.
type Reader struct{}

// Read implements [source.Reader].
func (Reader) Read(f *source.File) (bool, error) {
	NewKernel(f).Add(f.Text)
	return true, nil
}

// Kernel is what the cells of one file share.
type Kernel struct {
	// PredefinesSQL says that there is a function sql, as on Databricks.
	PredefinesSQL bool

	file *source.File
	// sessions are the variables known to hold a Spark session.
	sessions map[string]bool
}

// NewKernel returns a kernel that adds items to a file.
func NewKernel(f *source.File) *Kernel {
	return &Kernel{file: f, sessions: map[string]bool{}}
}

// cellReader reads one cell, or a whole file.
type cellReader struct {
	*Kernel
	evaluator
	blocks blocks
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
	r.evaluator = evaluator{code: t, variable: func(name string) *source.Text { return r.blocks.lookup(name).text }}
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

func (r *cellReader) comment(start, end int) {
	r.comments = append(r.comments, source.CommentSpan{Start: start, End: end, Body: r.code.Content[start+1 : end]})
}

func (r *cellReader) magic(start, end int) {
	nameEnd := source.WordEnd(r.code.Content, start+1)
	switch r.code.Content[start:nameEnd] {
	case "%run":
		magic.AddRun(r.file, r.code, start)
	case "%sql", "%sparksql":
		magic.AddSQL(r.file, r.code.Slice(nameEnd, end), true)
	}
}

func (r *cellReader) line(line tokens, indent int) {
	r.blocks = r.blocks.leave(indent)
	for _, statement := range line.split(";") {
		r.noteSessions(statement)
		r.blocks.forgetTargets(statement)
		for i := range statement {
			switch before := statement.word(i - 1); {
			case statement.word(i+1) != "(":
			case before == ".":
				r.call(statement, i)
			case statement[i].s == "sql" && before != "def" && r.PredefinesSQL:
				r.sql(statement[i], arguments(statement.inside(i+1)))
			}
		}
		r.blocks.assign(statement, r.evaluator)
	}
	r.blocks = r.blocks.enter(line, indent)
}
