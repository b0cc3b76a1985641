// Package replay runs the statements of files and query logs through one
// session, in order, going on after errors.
package replay

import (
	"context"
	"errors"

	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/internal/source/readers"
	"sqlpath.example/sqlpath.git/resolve"
)

// CatalogFailed is the condition shown for a statement whose catalog could not be asked.
const CatalogFailed = "SQLPATH_CATALOG_FAILED"

// Output is told what a [Runner] meets.
type Output interface {
	Statement(*report.Statement)
	// Diagnostic is for what belongs to no statement.
	Diagnostic(report.Diagnostic)
}

// Runner runs statements, and remembers how they went.
type Runner struct {
	Session *resolve.Session
	Output  Output
	Options []resolve.ResolveOption
	// Failed counts the statements at fault, and the lines of logs that could not be run.
	Failed int
	// Unanswered counts the statements that got no answer, as when a catalog is down.
	Unanswered int
}

// Path runs a file or a query log, as its name tells.
func (r *Runner) Path(ctx context.Context, name string) error {
	if readers.IsLog(name) && name != "-" {
		return r.Log(ctx, name, nil)
	}
	file, err := readers.Read(name)
	if err != nil {
		return err
	}
	return r.File(ctx, file)
}

// File runs a file. Its error is never a statement's own.
func (r *Runner) File(ctx context.Context, file *source.File) error {
	for i := range file.Items {
		switch item := &file.Items[i]; item.Kind {
		case source.Statement:
			if err := r.exec(ctx, &report.Statement{File: file.Name, Text: item.SQL, Locate: Locator(item)}); err != nil {
				return err
			}
		case source.Declaration:
			r.Session.Declare(item.Object, item.Name)
		case source.Notice:
			r.Output.Diagnostic(report.Diagnostic{
				Severity: report.Notice, Code: item.Code, Message: item.Message, File: file.Name, Position: Locator(item)(0),
			})
		}
	}
	return nil
}

// Locator returns the function that places offsets of an item's SQL.
func Locator(item *source.Item) func(offset int) report.Position {
	return func(offset int) report.Position {
		at := item.Position(offset)
		return report.Position{Cell: at.Cell, Line: at.Line, Column: at.Column}
	}
}

func (r *Runner) exec(ctx context.Context, s *report.Statement, options ...resolve.ResolveOption) error {
	result, err := r.Session.Exec(ctx, s.Text, append(options, r.Options...)...)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, atFault := errors.AsType[*resolve.Error](err); atFault {
		r.Failed++
	} else if err != nil {
		r.Unanswered++
		// Without an error, the statement would pass for a clean one.
		result.Errors = append([]*resolve.Error{noAnswer(err)}, result.Errors...)
	}
	s.Result = result
	r.Output.Statement(s)
	return nil
}

// noAnswer describes a failure that is not the SQL's.
func noAnswer(err error) *resolve.Error {
	if _, ok := errors.AsType[*resolve.CatalogError](err); ok {
		return &resolve.Error{Condition: CatalogFailed, SQLState: "08000", Message: err.Error()}
	}
	return &resolve.Error{Condition: "SQLPATH_INTERNAL_ERROR", SQLState: "XX000", Message: err.Error()}
}
