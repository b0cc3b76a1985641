package repl

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve"
)

type command struct {
	name, argument, summary string
	run                     func(s *shell, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{`\path`, "", "show the path, in the order that it is searched", (*shell).showPath},
		{`\why`, "NAME", "explain what a name means, and what it hides", (*shell).why},
		{`\shadows`, "", "list the objects on the path that others hide", (*shell).shadows},
		{`\explain`, "", "turn on or off: explain the names of every statement", (*shell).toggleExplain},
		{`\all`, "", "turn on or off: show builtins and columns too", (*shell).toggleAll},
		{`\i`, "FILE", "run a file in this session", (*shell).include},
		{`\help`, "", "show this", (*shell).help},
		{`\q`, "", "quit", func(*shell, context.Context, string) error { return errQuit }},
	}
}

// parseCommand reports whether a line is a command. Within a statement, only a
// command's exact name is taken for one: the line may be part of a string.
func parseCommand(line string, withinStatement bool) (c command, argument string, ok bool) {
	line = strings.TrimRight(strings.TrimSpace(line), "; \t")
	if !withinStatement {
		switch strings.ToLower(line) {
		case "quit", "exit", `\quit`:
			line = `\q`
		case "help", `\?`, `\h`:
			line = `\help`
		}
	}
	if !strings.HasPrefix(line, `\`) {
		return command{}, "", false
	}
	name := strings.Fields(line)[0]
	argument = strings.TrimSpace(line[len(name):])
	for _, c := range commands() {
		switch {
		case c.name != name:
		case (argument == "") != (c.argument == ""):
			return failing(fmt.Errorf("usage: %s", c.usage())), "", true
		default:
			return c, argument, true
		}
	}
	return failing(fmt.Errorf(`unknown command %s; \help lists them`, name)), "", !withinStatement
}

func (c command) usage() string { return strings.TrimSpace(c.name + " " + c.argument) }

func failing(err error) command {
	return command{run: func(*shell, context.Context, string) error { return err }}
}

func (s *shell) help(context.Context, string) error {
	var rows [][]report.Cell
	for _, c := range commands() {
		rows = append(rows, []report.Cell{{Style: report.Bold, Text: c.usage()}, {Text: c.summary}})
	}
	s.out.Grid("  ", rows)
	s.out.Line()
	s.out.Line("  Anything else is SQL, and ends with a semicolon. Tab completes a name,")
	s.out.Line("  Ctrl-R searches the history, Ctrl-C drops a statement and Ctrl-D quits.")
	return nil
}

func (s *shell) toggleExplain(context.Context, string) error {
	s.toggle("explain", &s.detail.Explain)
	return nil
}

func (s *shell) toggleAll(context.Context, string) error {
	s.toggle("all", &s.detail.All)
	return nil
}

func (s *shell) toggle(name string, on *bool) {
	state := "off"
	*on = !*on
	if *on {
		state = "on"
	}
	s.out.Line("  ", name, " is ", state)
}

func (s *shell) include(ctx context.Context, file string) error {
	return s.runner(true).Paths(ctx, expandHome(strings.Trim(file, `'"`)))
}

func expandHome(name string) string {
	rest, ok := strings.CutPrefix(name, "~/")
	if home, err := os.UserHomeDir(); ok && err == nil {
		return filepath.Join(home, rest)
	}
	return name
}

func (s *shell) showPath(ctx context.Context, _ string) error {
	var rows [][]report.Cell
	for i, entry := range s.session.Path() {
		rows = append(rows, []report.Cell{
			{Style: report.Dim, Text: strconv.Itoa(i+1) + "."}, {Text: entry.String()}, s.remark(ctx, entry),
		})
	}
	s.out.Grid("  ", rows)
	if !s.session.PathEnabled() {
		s.out.Line("  ", s.out.Paint(report.Yellow, "PATH is off; SET spark.sql.path.enabled = true turns it on"))
	}
	return ctx.Err()
}

// remark says what is worth knowing about an entry of the path.
func (s *shell) remark(ctx context.Context, entry path.Name) report.Cell {
	switch _, err := list(ctx, s.session, entry, catalog.Relations); {
	case errors.Is(err, catalog.ErrNotFound):
		return report.Cell{Style: report.Yellow, Text: "(does not exist)"}
	case err != nil:
		return report.Cell{Style: report.Yellow, Text: "(" + err.Error() + ")"}
	case entry.EqualFold(s.session.CurrentSchema()):
		return report.Cell{Style: report.Dim, Text: "(current schema)"}
	}
	return report.Cell{}
}

// list lists a namespace that starts with its catalog.
func list(ctx context.Context, session *resolve.Session, namespace path.Name, class catalog.Class) ([]catalog.Entry, error) {
	holder := session.Catalog(namespace[0])
	if holder == nil {
		return nil, catalog.ErrNotFound
	}
	return holder.List(ctx, class, namespace[1:])
}
