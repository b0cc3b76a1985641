package querylog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Line is a line of a query log, not yet decoded.
type Line struct {
	// Number starts at 1, and counts blank lines.
	Number int

	raw     []byte
	tooLong bool
}

// Entry is one statement of a query log. All but SQL may be empty.
type Entry struct {
	SQL, Catalog, Schema string
	// Path is a list as SET PATH takes it.
	Path     string
	User, ID string
	// Session is the same for the lines that ran in one.
	Session string
}

// Decode reads the line. Its error says how the line is damaged, without
// repeating it; the other lines are still good.
func (l Line) Decode() (Entry, error) {
	// Logs that were joined end to end keep their byte order marks.
	raw := bytes.TrimSpace(bytes.TrimPrefix(l.raw, []byte("\ufeff")))
	switch {
	case l.tooLong:
		return Entry{}, fmt.Errorf("the line is longer than the limit of %d MiB", MaxLine>>20)
	case !utf8.Valid(raw):
		return Entry{}, errors.New("the line is not valid UTF-8")
	case bytes.IndexByte(raw, 0) >= 0:
		return Entry{}, errors.New("the line holds a NUL byte: it is binary, or UTF-16 without a byte order mark")
	case !bytes.HasPrefix(raw, []byte("{")):
		return Entry{}, errors.New("the line is not a JSON object; a log has one object on each line")
	}
	var fields struct {
		SQL     *string  `json:"sql"`
		Catalog string   `json:"catalog"`
		Schema  string   `json:"schema"`
		Path    pathList `json:"path"`
		User    label    `json:"user"`
		ID      label    `json:"id"`
		Session label    `json:"session"`
	}
	if err := json.Unmarshal(raw, &fields); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return Entry{}, fmt.Errorf("%q must be a string, but is a JSON %s", wrong.Field, wrong.Value)
		}
		return Entry{}, fmt.Errorf("the line is not valid JSON: %w", err)
	}
	if fields.SQL == nil {
		return Entry{}, errors.New(`the line has no "sql"`)
	}
	entry := Entry{
		SQL: *fields.SQL, Catalog: fields.Catalog, Schema: fields.Schema,
		Path: string(fields.Path), User: string(fields.User), ID: string(fields.ID), Session: string(fields.Session),
	}
	if strings.TrimSpace(entry.SQL) == "" {
		return entry, errors.New(`the line's "sql" is blank, so what ran is not known`)
	}
	return entry, nil
}

// label is only ever shown or compared, so any JSON value will do: numbers keep their digits.
type label string

func (l *label) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = label(data)
	return nil
}

// pathList is a path written as one string, or as a list of its entries.
type pathList string

func (p *pathList) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(p))
	}
	var entries []string
	err := json.Unmarshal(data, &entries)
	*p = pathList(strings.Join(entries, ", "))
	return err
}
