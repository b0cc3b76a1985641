package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/source/querylog"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

// DamagedLine is the code for a line of a log that could not be run.
const DamagedLine = "damaged-line"

// Log runs a query log; the one named "-" is read from stdin.
func (r *Runner) Log(ctx context.Context, name string, stdin io.Reader) error {
	log, err := querylog.Open(name, stdin)
	if err != nil {
		return err
	}
	defer log.Close()
	for {
		lines, err := log.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		for _, line := range lines {
			if err := r.logLine(ctx, name, line); err != nil {
				return err
			}
		}
	}
}

func (r *Runner) logLine(ctx context.Context, name string, line querylog.Line) error {
	entry, err := line.Decode()
	if err == nil {
		err = enter(ctx, r.Session, entry)
	}
	if err == nil {
		// Anyone who can reach the cluster can write to its log.
		return r.exec(ctx, &report.Statement{File: name, Text: entry.SQL, Locate: LogLocator(line.Number, entry.SQL)}, resolve.Untrusted())
	}
	code := DamagedLine
	if _, unanswered := errors.AsType[*resolve.CatalogError](err); unanswered {
		code = CatalogFailed
		r.Unanswered++
	} else {
		r.Failed++
	}
	r.Output.Diagnostic(report.Diagnostic{
		Severity: report.Error, Code: code, Message: err.Error(), File: name, Position: report.Position{Line: line.Number},
	})
	return ctx.Err()
}

// LogLocator returns the function that places offsets of a log's statement: the
// line is the log's, and the column counts from the start of the SQL.
// The function is not safe for concurrent use.
func LogLocator(line int, sql string) func(offset int) report.Position {
	last, column := 0, 1
	return func(offset int) report.Position {
		offset = min(max(offset, 0), len(sql))
		if offset >= last {
			column += utf8.RuneCountInString(sql[last:offset])
		} else {
			column -= utf8.RuneCountInString(sql[offset:last])
		}
		last = offset
		return report.Position{Line: line, Column: column}
	}
}

// enter gives the session the catalog, schema and path that a line names.
func enter(ctx context.Context, session *resolve.Session, entry querylog.Entry) error {
	if err := Use(ctx, session, entry.Catalog, entry.Schema); err != nil || entry.Path == "" {
		return err
	}
	return setUp(ctx, session, "SET PATH = "+entry.Path)
}

// Use makes a catalog and a schema current; either may be empty. A schema
// that is not a name in SQL, such as my-db, is taken as it is spelled.
func Use(ctx context.Context, session *resolve.Session, catalog, schema string) error {
	switch {
	case catalog == "" && schema == "":
		return nil
	case schema == "":
		return setUp(ctx, session, "SET CATALOG "+nameOf(catalog).Quoted())
	case catalog == "":
		return setUp(ctx, session, "USE "+nameOf(schema).Quoted())
	default:
		return setUp(ctx, session, "USE "+nameOf(catalog).Quoted()+"."+nameOf(schema).Quoted())
	}
}

func nameOf(text string) path.Name {
	if name, err := parser.ParseName(text); err == nil {
		return name
	}
	return path.Name{text}
}

// setUp runs a statement that the user did not write, so its error has no position.
func setUp(ctx context.Context, session *resolve.Session, sql string) error {
	_, err := session.Exec(ctx, sql)
	if fault, ok := errors.AsType[*resolve.Error](err); ok {
		return fmt.Errorf("%s: %s [%s]", report.OneLine(sql, 100), fault.Message, fault.Condition)
	}
	return err
}
