package audit

import (
	"context"
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"sqlpath.example/sqlpath.git/internal/replay"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/source/querylog"
	"sqlpath.example/sqlpath.git/parser"
	"sqlpath.example/sqlpath.git/resolve"
)

// The settings of the path.
const (
	PathEnabledKey = "spark.sql.path.enabled"
	DefaultPathKey = "spark.sql.defaultPath"
)

// place is where a line of a log ran.
type place struct {
	start                 *resolve.Session
	catalog, schema, path string
}

// placesKept is how many combinations of catalog, schema and path keep their session.
const placesKept = 4096

// LogReader decodes the lines of query logs. It is safe for concurrent use.
type LogReader struct {
	sessions *lru.Cache[place, *resolve.Session]
}

// NewLogReader returns a LogReader.
func NewLogReader() *LogReader {
	sessions, _ := lru.New[place, *resolve.Session](placesKept) // it fails only for a size below 1
	return &LogReader{sessions}
}

// Read returns a line's statement, not yet bound, and for each starting session
// one with the line's own catalog, schema and path. If the line is damaged, only
// the statement's origin is of use.
func (r *LogReader) Read(ctx context.Context, log string, line querylog.Line, starts ...*resolve.Session) (*Statement, []*resolve.Session, *report.Diagnostic) {
	entry, err := line.Decode()
	s := &Statement{
		Statement: report.Statement{File: log, Text: entry.SQL, Locate: replay.LogLocator(line.Number, entry.SQL)},
		Origin:    Origin{ID: entry.ID, User: entry.User},
	}
	sessions := make([]*resolve.Session, len(starts))
	for i := 0; err == nil && i < len(starts); i++ {
		sessions[i], err = r.session(ctx, place{starts[i], entry.Catalog, entry.Schema, entry.Path})
	}
	if err == nil {
		return s, sessions, nil
	}
	damage := &report.Diagnostic{
		Severity: report.Error, Code: replay.DamagedLine, Message: err.Error(), File: log, Position: report.Position{Line: line.Number},
	}
	if _, unanswered := errors.AsType[*resolve.CatalogError](err); unanswered {
		damage.Code = replay.CatalogFailed
	}
	return s, nil, damage
}

func (r *LogReader) session(ctx context.Context, p place) (*resolve.Session, error) {
	if p == (place{start: p.start}) {
		return p.start, nil
	}
	if session, ok := r.sessions.Get(p); ok {
		return session, nil
	}
	session := p.start.Clone()
	err := replay.Use(ctx, session, p.catalog, p.schema)
	if err == nil && p.path != "" {
		session, err = withPath(ctx, session, p.path)
	}
	if err == nil {
		r.sessions.Add(p, session)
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
	case fault.Condition == "DUPLICATE_SQL_PATH_ENTRY":
		// current_path() repeats an entry that is also the current schema, and only a default path may.
		return session.With(resolve.WithConf(DefaultPathKey, list))
	}
	return nil, fmt.Errorf(`"path" is not a list that SET PATH takes: %s`, fault.Message)
}
