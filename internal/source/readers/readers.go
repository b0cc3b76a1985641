// Package readers holds the one table of the kinds of file that can be read.
package readers

import (
	"os"
	"strings"

	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/notebook"
	"sqlpath.example/sqlpath.git/internal/source/plainsql"
	"sqlpath.example/sqlpath.git/internal/source/python"
)

// kind says how files with some extension are read.
type kind struct {
	// readers are tried in order, until one takes the file.
	readers []source.Reader
	isSQL   bool
	// isLog says that the file is streamed by package querylog instead.
	isLog bool
}

var sqlReaders = []source.Reader{notebook.Export{Marker: "--", Language: "sql"}, plainsql.Reader{}}

var kinds = map[string]kind{
	".sql":      {readers: sqlReaders, isSQL: true},
	".hql":      {readers: sqlReaders, isSQL: true},
	".ddl":      {readers: sqlReaders, isSQL: true},
	".sparksql": {readers: sqlReaders, isSQL: true},
	".py":       {readers: []source.Reader{notebook.Export{Marker: "#", Language: "python"}, python.Reader{}}},
	".ipynb":    {readers: []source.Reader{notebook.Jupyter{}}},
	".jsonl":    {isLog: true},
	".ndjson":   {isLog: true},
}

func kindOf(name string) kind {
	return kinds[extension(name)]
}

// Walks reports whether a walk through a folder picks up a file of this name.
func Walks(name string) bool {
	return kindOf(name).readers != nil
}

// IsLog reports whether the name is a query log's. "-" is one, on standard input.
func IsLog(name string) bool {
	return name == "-" || kindOf(strings.TrimSuffix(strings.ToLower(name), ".gz")).isLog
}

// IsPlain reports whether a file of this name is taken for SQL and nothing else.
func IsPlain(name string) bool {
	k := kindOf(name)
	return k.isSQL || k.readers == nil && !k.isLog && languageOf(name) == nil
}

// Read reads a file and parses it with [Parse].
func Read(name string) (*source.File, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// Parse finds the items in a file's bytes. The name's extension picks the
// readers; one that is not known means SQL.
func Parse(name string, data []byte) (*source.File, error) {
	if language := languageOf(name); language != nil {
		return search(name, data, language)
	}
	f, err := source.Decode(name, data)
	if err != nil {
		return nil, err
	}
	readers := kindOf(name).readers
	if readers == nil {
		readers = sqlReaders
	}
	for _, reader := range readers {
		taken, err := reader.Read(f)
		if err != nil {
			return nil, err
		}
		if taken {
			break
		}
	}
	return f, nil
}
