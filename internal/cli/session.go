package cli

import (
	"context"
	"fmt"
	"strings"

	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/internal/replay"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/resolve"
)

// newSession builds a starting session: settings, catalogs, init files, and
// then the current schema. Init files stand for what is deployed, so for
// [resolve.Review] they run in [resolve.Setup].
func (a *app) newSession(ctx context.Context, s settings, mode resolve.Mode) (*resolve.Session, error) {
	session, err := a.configuredSession(ctx, s, min(mode, resolve.Setup))
	if err != nil {
		return nil, err
	}
	if err := a.runInit(ctx, session, s.initFiles, s.onInit); err != nil {
		return nil, err
	}
	if session, err = session.With(resolve.WithMode(mode)); err != nil {
		return nil, err
	}
	if err := replay.Use(ctx, session, s.catalog, s.database); err != nil {
		return nil, fmt.Errorf("--database: %w", err)
	}
	return session, nil
}

func (a *app) configuredSession(ctx context.Context, s settings, mode resolve.Mode) (*resolve.Session, error) {
	d := s.chosenDialect()
	if d == nil {
		return nil, usagef("--dialect %s: expected %s", s.dialect, strings.Join(dialect.Names(), " or "))
	}
	conf, err := s.sparkConf()
	if err != nil {
		return nil, err
	}
	options := []resolve.Option{resolve.WithDialect(resolve.Dialect(d.Name)), resolve.WithMode(mode)}
	if s.propertiesFile != "" {
		options = append(options, resolve.WithSparkDefaults()) // the file describes a real cluster
	}
	trial, err := resolve.NewSession(options...)
	if err != nil {
		return nil, err
	}
	if _, err := withSettings(trial, conf); err != nil {
		return nil, err
	}
	catalogs, err := a.openCatalogs(ctx, s, conf, mode)
	if err != nil {
		return nil, err
	}
	for _, c := range conf {
		options = append(options, resolve.WithConf(c.key, c.value))
	}
	if mode == resolve.Replay || s.initOpensCatalogs {
		options = append(options, resolve.WithCatalogManager(catalogs))
	}
	return catalogs.NewSession(options...)
}

// withSettings applies settings one at a time, so that an error can say where its own came from.
func withSettings(session *resolve.Session, conf []setting) (*resolve.Session, error) {
	for _, s := range conf {
		var err error
		if session, err = session.With(resolve.WithConf(s.key, s.value)); err != nil {
			return nil, fmt.Errorf("%s %s: %w", s.origin, s.key, err)
		}
	}
	return session, nil
}

// runInit runs init files in the session's own mode. It prints only their
// diagnostics, on stderr. Every later answer rests on them, so a fault in one ends the command.
func (a *app) runInit(ctx context.Context, session *resolve.Session, files []string, observe func(*report.Statement)) error {
	runner := replay.Runner{Session: session, Output: initOutput{printer(a.stderr), observe}}
	for _, name := range files {
		if err := runner.Path(ctx, name); err != nil {
			return fmt.Errorf("init file: %w", err)
		}
		if failed := runner.Failed + runner.Unanswered; failed > 0 {
			return fmt.Errorf("init file %s: %s failed", name, report.Count(failed, "statement"))
		}
	}
	return nil
}

type initOutput struct {
	printer *report.Printer
	observe func(*report.Statement)
}

func (o initOutput) Statement(s *report.Statement) {
	o.printer.Diagnostics(s)
	if o.observe != nil {
		o.observe(s)
	}
}

func (o initOutput) Diagnostic(d report.Diagnostic) { o.printer.Diagnostic(d) }
