// Package source reads files as people save them: scripts, notebooks, Python,
// settings and query logs. It finds the SQL in a file, tells where each byte of
// it was saved, and writes edits back without disturbing any other byte.
package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// File is what a file does, in order. It is safe for concurrent use.
type File struct {
	Name  string
	Items []Item
	// Skipped says that none of the file could be read as SQL. A notice says why.
	Skipped bool

	root     *text
	encoding encoding.Encoding
	// scripts and pythonComments are where comments are looked for.
	scripts        []*text
	pythonComments []comment
	// sessions are the Python variables known to hold a Spark session.
	sessions map[string]bool
	// isDatabricks says that Python has a predefined function sql.
	isDatabricks bool
}

// ItemKind tells which fields of an [Item] are set.
type ItemKind int

// The kinds of item.
const (
	Statement ItemKind = iota
	Declaration
	Notice
)

// The codes of notices.
const (
	CodeRunNotFollowed = "run-not-followed"
	CodeTemplate       = "unrendered-template"
	CodeDynamicSQL     = "dynamic-sql"
	CodeUnreadCode     = "unread-code"
)

// Item is a statement, a temporary object made by other code than SQL, or a
// notice of something that was not read.
type Item struct {
	Kind ItemKind
	// SQL is a statement's text, without its semicolon.
	SQL string
	// Object and Name are a declaration's arguments to [resolve.Session.Declare].
	Object resolve.Kind
	Name   path.Name
	// Code and Message are a notice's.
	Code, Message string

	text  *text
	start int
}

// Position places a byte offset of the item's SQL in the file as saved.
// Offset 0 places an item of any kind.
func (it *Item) Position(offset int) Position {
	return it.text.position(it.start + min(max(offset, 0), len(it.SQL)))
}

// InHole reports whether the offset lies in a ${...} that stands for a Python expression.
func (it *Item) InHole(offset int) bool {
	return it.text.inHole(it.start + offset)
}

var extensions = []string{".sql", ".hql", ".ddl", ".sparksql", ".py", ".ipynb"}

// Walks reports whether a walk through a folder picks up a file of this name.
func Walks(name string) bool {
	return slices.Contains(extensions, extension(name))
}

func extension(name string) string {
	return strings.ToLower(filepath.Ext(name))
}

// Read reads a file and parses it with [Parse].
func Read(name string) (*File, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// Parse finds the items in a file's bytes. The name's extension picks the
// format; one that is not known means SQL.
func Parse(name string, data []byte) (*File, error) {
	content, saved, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	f := &File{Name: name, root: newPage(content), encoding: saved, sessions: map[string]bool{}}
	switch extension(name) {
	case ".ipynb":
		if err := f.addJupyter(); err != nil {
			return nil, err
		}
	case ".py":
		if !f.addExport("#", python) {
			f.addPython(f.root)
		}
	default:
		if !f.addExport("--", sql) {
			f.Skipped = !f.addScript(f.root)
		}
	}
	return f, nil
}

// Script takes text that is known to be plain SQL, such as an argument.
func Script(name, script string) *File {
	f := &File{Name: name, root: newPage(script), encoding: encoding.Nop}
	f.addStatements(f.root)
	return f
}

// addScript adds a script's statements, unless it is a template.
func (f *File) addScript(t *text) bool {
	if at := findTemplate(t.s); at >= 0 {
		f.addNotice(t, at, CodeTemplate,
			"this is an unrendered template, so it was not checked; check what `dbt compile`, or the tool that renders it, writes")
		return false
	}
	f.addStatements(t)
	return true
}

func (f *File) addStatements(t *text) {
	f.scripts = append(f.scripts, t)
	spans := parser.Split(t.s)
	f.Items = slices.Grow(f.Items, len(spans))
	for _, span := range spans {
		f.Items = append(f.Items, Item{SQL: t.s[span.Start:span.End], text: t, start: span.Start})
	}
}

func (f *File) addNotice(t *text, at int, code, message string) {
	f.Items = append(f.Items, Item{Kind: Notice, Code: code, Message: message, text: t, start: at})
}

func (f *File) addDeclaration(t *text, at int, object resolve.Kind, name path.Name) {
	f.Items = append(f.Items, Item{Kind: Declaration, Object: object, Name: name, text: t, start: at})
}
