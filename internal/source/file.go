// Package source is the map between SQL and the file that it was saved in. It
// tells where each byte of a statement stands, and writes edits back without
// disturbing any other byte.
//
// Each kind of file has a [Reader] in a package below this one, and package
// readers holds the table that picks one.
package source

import (
	"golang.org/x/text/encoding"

	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// Reader finds the SQL in one kind of file.
type Reader interface {
	// Read adds to a file the items that its text holds. If the text proves to
	// be of another kind, it adds nothing and returns false.
	Read(f *File) (bool, error)
}

// File is what a file does, in order. Once read, it is safe for concurrent use.
type File struct {
	Name  string
	Text  *Text
	Items []Item
	// Skipped says that none of the file could be read as SQL. A notice says why.
	Skipped bool

	encoding  encoding.Encoding
	commented []commented
	calls     int
}

// Decode returns the file that was saved as these bytes, with no items yet.
func Decode(name string, data []byte) (*File, error) {
	content, saved, err := decode(name, data)
	if err != nil {
		return nil, err
	}
	return &File{Name: name, Text: newPage(content), encoding: saved}, nil
}

// NewFile is like [Decode], for text that was never saved.
func NewFile(name, content string) *File {
	return &File{Name: name, Text: newPage(content), encoding: encoding.Nop}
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
	CodeUnreadLog      = "unread-log"
	CodeNoStatement    = "no-statement"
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
	// Passive says that what a notice tells of only uses names, and cannot change the session.
	Passive bool
	// FeedsCode says that code which is not read may depend on how many columns a statement returns.
	FeedsCode bool
	// Block is the innermost around the item. Calls counts the places above it that may call a function of the file.
	Block *Block
	Calls int

	text  *Text
	start int
	basis func() string
	// isShared, if set, tells whether other code uses a statement's text too.
	isShared func() bool
	// call places the code that runs a statement. It is nil in a script.
	call func() Position
}

// Basis returns the code that a person must read to judge the item, apart from a statement's own SQL.
// For a notice that is all of the text in which it stands, unless its reader knows better.
func (it *Item) Basis() string {
	switch {
	case it.basis != nil:
		return it.basis()
	case it.Kind == Notice:
		return it.text.Content
	}
	return ""
}

// RestOn gives the items from an index on their [Item.Basis].
func (f *File) RestOn(first int, basis func() string) {
	for i := first; i < len(f.Items); i++ {
		f.Items[i].basis = basis
	}
}

// ShareIf keeps the items from an index on from being rewritten, if other code proves to use their text.
func (f *File) ShareIf(first int, isShared func() bool) {
	for i := first; i < len(f.Items); i++ {
		f.Items[i].isShared = isShared
	}
}

// RunBy says that the items from an index on are run by a call at an offset of a text.
func (f *File) RunBy(first int, t *Text, at int) {
	for i := first; i < len(f.Items); i++ {
		f.Items[i].call = func() Position { return t.Position(at) }
	}
}

// FeedCode sets [Item.FeedsCode] for the statements that a call runs.
func (f *File) FeedCode() {
	for i := range f.Items {
		f.Items[i].FeedsCode = f.Items[i].call != nil
	}
}

// Opening places the call that runs the item, or else the item's own start.
func (it *Item) Opening() Position {
	if it.call != nil {
		return it.call()
	}
	return it.Position(0)
}

// Position places a byte offset of the item's SQL in the file as saved.
// Offset 0 places an item of any kind.
func (it *Item) Position(offset int) Position {
	return it.text.Position(it.start + min(max(offset, 0), len(it.SQL)))
}

// InHole reports whether the offset lies in a ${...} that stands for a Python expression.
func (it *Item) InHole(offset int) bool {
	return it.text.InHole(it.start + offset)
}

// AddStatement adds a stretch of a text as a statement.
func (f *File) AddStatement(t *Text, start, end int) {
	f.Items = append(f.Items, Item{SQL: t.Content[start:end], Calls: f.calls, text: t, start: start})
}

// AddNotice says that something at an offset of a text was not read.
func (f *File) AddNotice(t *Text, at int, code, message string) {
	f.Items = append(f.Items, Item{Kind: Notice, Code: code, Message: message, Calls: f.calls, text: t, start: at})
}

// AddDeclaration adds a temporary object that code makes. With no name, it may have any.
func (f *File) AddDeclaration(t *Text, at int, object resolve.Kind, name path.Name) {
	f.Items = append(f.Items, Item{Kind: Declaration, Object: object, Name: name, Calls: f.calls, text: t, start: at})
}
