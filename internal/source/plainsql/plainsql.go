// Package plainsql reads scripts of SQL, as files or inside other code.
package plainsql

import (
	"iter"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/unread"
	"sqlpath.example/sqlpath.git/internal/sql/scan"
	"sqlpath.example/sqlpath.git/parser"
)

// Reader takes any file for a script.
type Reader struct{}

// Read implements [source.Reader].
func (Reader) Read(f *source.File) (bool, error) {
	if at := strings.Index(f.Text.Content, "-- MAGIC %"); at >= 0 {
		f.AddNotice(f.Text, at, source.CodeUnreadCode, "this looks like a notebook's cell, and is not read as one")
	}
	f.Skipped = !Add(f, f.Text)
	return true, nil
}

// Script takes text that is known to be plain SQL, such as an argument.
func Script(name, sql string) *source.File {
	f := source.NewFile(name, sql)
	AddStatements(f, f.Text)
	return f
}

// Add adds a script's statements. For a template it adds a notice, and returns false.
func Add(f *source.File, t *source.Text) bool {
	if at := findTemplate(t.Content); at >= 0 {
		unread.AddDirectives(f, t)
		f.AddNotice(t, at, source.CodeTemplate,
			"this is an unrendered template, so it was not checked; check what `dbt compile`, or the tool that renders it, writes")
		f.RestOn(len(f.Items)-1, func() string { return withoutCommentLines(t.Content) })
		return false
	}
	AddStatements(f, t)
	return true
}

// AddStatements adds the statements of a text that cannot be a template.
func AddStatements(f *source.File, t *source.Text) {
	f.AddComments(t, comments(t.Content))
	spans := parser.Split(t.Content)
	f.Items = slices.Grow(f.Items, len(spans))
	for _, span := range spans {
		f.AddStatement(t, span.Start, span.End)
	}
}

func comments(sql string) iter.Seq[source.CommentSpan] {
	return func(yield func(source.CommentSpan) bool) {
		for class, span := range scan.Lexemes(sql) {
			if class != scan.Comment {
				continue
			}
			body := sql[span.Start+len("--") : span.End]
			if sql[span.Start] == '/' {
				body = strings.TrimSuffix(body, "*/")
			}
			if !yield(source.CommentSpan{Start: span.Start, End: span.End, Body: body}) {
				return
			}
		}
	}
}
