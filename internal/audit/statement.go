package audit

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"sqlpath.example/sqlpath.git/internal/replay"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/source"
	"sqlpath.example/sqlpath.git/resolve"
)

// UnreadableFile is the code for an input that could not be read.
const UnreadableFile = "unreadable-file"

// Origin is what a query log says of who ran a statement.
type Origin struct {
	ID   string `json:"id,omitempty"`
	User string `json:"user,omitempty"`
}

// String returns what there is of "id 7, user ann".
func (o Origin) String() string {
	var parts []string
	if o.ID != "" {
		parts = append(parts, "id "+o.ID)
	}
	if o.User != "" {
		parts = append(parts, "user "+o.User)
	}
	return report.Clip(strings.Join(parts, ", "), 200)
}

// DiagnosticRecord is the JSON form of a diagnostic that is no statement's.
type DiagnosticRecord struct {
	report.DiagnosticRecord
	Origin
}

// Statement is a statement of a file or a log.
type Statement struct {
	report.Statement
	Origin Origin
	// Item is nil for a line of a log.
	Item *source.Item
}

// statementOf returns a file's statement, not yet bound.
func statementOf(file *source.File, item *source.Item) *Statement {
	return &Statement{Statement: report.Statement{File: file.Name, Text: item.SQL, Locate: replay.Locator(item)}, Item: item}
}

// noticeOf returns what a file's reader says it could not follow.
func noticeOf(file *source.File, item *source.Item) report.Diagnostic {
	return report.Diagnostic{
		Severity: report.Notice, Code: item.Code, Message: item.Message, File: file.Name, Position: replay.Locator(item)(0),
	}
}

// Unreadable returns the diagnostic for an input that could not be read.
func Unreadable(name string, err error) report.Diagnostic {
	return report.Diagnostic{Severity: report.Error, Code: UnreadableFile, Message: err.Error(), File: name}
}

// Bind traces the statement in a session. A file's statement also takes effect
// there; the lines of a log are independent. A catalog that could not be asked
// becomes the first error, so that the statement cannot pass for a clean one.
func (s *Statement) Bind(ctx context.Context, session *resolve.Session) *resolve.Result {
	if s.Item == nil {
		return Settled(session.Resolve(ctx, s.Text, resolve.Trace()))
	}
	return Settled(session.Exec(ctx, s.Text, resolve.Trace()))
}

// Settled folds an error that is not the SQL's fault into the result.
func Settled(result *resolve.Result, err error) *resolve.Result {
	if _, isFault := errors.AsType[*resolve.Error](err); err != nil && !isFault {
		failure := &resolve.Error{Condition: replay.CatalogFailed, SQLState: "08000", Message: err.Error()}
		result.Errors = append([]*resolve.Error{failure}, result.Errors...)
	}
	return result
}

// Unanswered returns the error that says that a catalog could not be asked, or nil.
func Unanswered(result *resolve.Result) *resolve.Error {
	if len(result.Errors) > 0 && result.Errors[0].Condition == replay.CatalogFailed {
		return result.Errors[0]
	}
	return nil
}

// Unparsed tells of a statement that sqlpath cannot read, although the cluster perhaps can.
func Unparsed(s *Statement, result *resolve.Result) (report.Diagnostic, bool) {
	if len(result.Bindings) > 0 {
		return report.Diagnostic{}, false
	}
	for _, e := range result.Errors {
		if e.Condition == "PARSE_SYNTAX_ERROR" || strings.HasPrefix(e.Condition, "UNCLOSED_") || strings.HasPrefix(e.Condition, "SQLPATH_") {
			return s.Diagnostic(report.Error, e.Condition, e.Message, e.Hint, e.Span), true
		}
	}
	for _, w := range result.Warnings {
		if w.Code == "unparsed-template" {
			return s.Diagnostic(report.Notice, w.Code, w.Message, "", w.Span), true
		}
	}
	return report.Diagnostic{}, false
}

// HidesSQL reports whether a file reader's notice is of SQL that it could not get at.
func HidesSQL(code string) bool { return code != source.CodeRunNotFollowed }

// Replay runs a file in the sessions. It makes declarations itself, and leaves
// statements and notices to the caller.
func Replay(file *source.File, sessions []*resolve.Session, statement func(*Statement), notice func(report.Diagnostic)) {
	for i := range file.Items {
		switch item := &file.Items[i]; item.Kind {
		case source.Statement:
			statement(statementOf(file, item))
		case source.Notice:
			notice(noticeOf(file, item))
		case source.Declaration:
			for _, session := range sessions {
				session.Declare(item.Object, item.Name)
			}
		}
	}
}

// Apply runs a file only for its effect on the sessions.
func Apply(ctx context.Context, file *source.File, sessions ...*resolve.Session) {
	Replay(file, sessions, func(s *Statement) {
		for _, session := range sessions {
			if mayChangeSession(s.Text) {
				_, _ = session.Exec(ctx, s.Text)
			}
		}
	}, func(report.Diagnostic) {})
}

// Keyword returns the first word of a statement, in upper case.
func Keyword(sql string) string {
	end := strings.IndexFunc(sql, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	if end < 0 {
		end = len(sql)
	}
	return strings.ToUpper(sql[:end])
}

// mayChangeSession spares the passes that only look for effects from binding queries.
func mayChangeSession(sql string) bool {
	switch Keyword(sql) {
	case "SELECT", "WITH", "FROM", "VALUES", "INSERT", "UPDATE", "DELETE", "MERGE", "SHOW", "DESCRIBE", "DESC", "EXPLAIN":
		return false
	}
	return true
}
