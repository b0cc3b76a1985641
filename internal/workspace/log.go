package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/source/querylog"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/resolve"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// readLog yields a query log a few lines at a time. An error is the last that it yields.
func readLog(name string, stdin io.Reader) iter.Seq2[[]querylog.Line, error] {
	return func(yield func([]querylog.Line, error) bool) {
		log, err := querylog.Open(name, stdin)
		if err != nil {
			yield(nil, err)
			return
		}
		defer log.Close()
		for {
			lines, err := log.Next()
			if errors.Is(err, io.EOF) || !yield(lines, err) || err != nil {
				return
			}
		}
	}
}

// decodeLine returns a line's statement, whose columns count from the start of the SQL.
// If the line is damaged, only the statement's origin is of use.
func decodeLine(log string, line querylog.Line) (*Statement, querylog.Entry, error) {
	entry, err := line.Decode()
	last, column := 0, 1
	locate := func(offset int) diag.Position {
		offset = min(max(offset, 0), len(entry.SQL))
		if offset >= last {
			column += utf8.RuneCountInString(entry.SQL[last:offset])
		} else {
			column -= utf8.RuneCountInString(entry.SQL[offset:last])
		}
		last = offset
		return diag.Position{Line: line.Number, Column: column}
	}
	return &Statement{File: log, Origin: diag.Origin{ID: entry.ID, User: entry.User}, Text: entry.SQL, Locate: locate}, entry, err
}

// damageAt says why a line could not be run.
func damageAt(log string, line querylog.Line, err error) diag.Diagnostic {
	code := DamagedLine
	if _, unasked := errors.AsType[*resolve.CatalogError](err); unasked {
		code = CatalogFailed
	}
	at := diag.Place{File: log, Position: diag.Position{Line: line.Number}}
	return diag.Diagnostic{Severity: diag.Error, Code: code, Message: err.Error(), Place: at}
}

// lineContext is where a line of a log ran.
type lineContext struct {
	start                 *resolve.Session
	catalog, schema, path string
}

// contextsKept is how many combinations of catalog, schema and path keep their session.
const contextsKept = 4096

// lineSession returns a session with a line's own catalog, schema and path. Many lines share it.
func (w *Workspace) lineSession(ctx context.Context, c lineContext) (*resolve.Session, error) {
	if c == (lineContext{start: c.start}) {
		return c.start, nil
	}
	if session, ok := w.lineSessions.Get(c); ok {
		return session, nil
	}
	session := c.start.Clone()
	err := use(ctx, session, c.catalog, c.schema)
	if err == nil && c.path != "" {
		session, err = withPath(ctx, session, c.path)
	}
	if err == nil {
		w.lineSessions.Add(c, session)
	}
	return session, err
}

// withPath gives a session the path that a line names, which shows that the feature was on.
func withPath(ctx context.Context, session *resolve.Session, list string) (*resolve.Session, error) {
	_, err := parser.ParsePath(list)
	if err == nil {
		session, err = session.With(resolve.WithConf(PathEnabledKey, "true"))
	}
	if err == nil {
		_, err = session.Exec(ctx, "SET PATH = "+list)
	}
	fault, isFault := errors.AsType[*resolve.Error](err)
	switch {
	case !isFault:
		return session, err
	case fault.Condition == sqlerr.DuplicatePathEntry:
		// current_path() repeats an entry that is also the current schema, and only a default path may.
		return session.With(resolve.WithConf(DefaultPathKey, list))
	}
	return nil, fmt.Errorf(`"path" is not a list that SET PATH takes: %s`, fault.Message)
}
