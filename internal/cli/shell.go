package cli

import (
	"context"
	"os"
	"path/filepath"

	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/terminal"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// runOrShell is sqlpath with no command.
func (a *app) runOrShell(ctx context.Context, flags runFlags) error {
	if len(flags.scripts) > 0 || !report.IsTerminal(a.stdin) {
		return a.run(ctx, flags, nil)
	}
	if flags.lineage {
		return usagef("--lineage needs SQL to run: use -e, or pipe it in")
	}
	if err := a.checkFormat(report.Text); err != nil {
		return err
	}
	home, err := workspace.OpenShellHome(ctx, &a.starter, flags.project.over(workspace.Options{Settings: a.settings}))
	if err != nil {
		return err
	}
	return terminal.Run(ctx, home.NewSession(), terminal.Options{
		In: a.stdin, Out: a.stdout, Err: a.stderr, HistoryFile: historyFile(), Detail: flags.detail, Home: home, Greeting: greeting(home),
	})
}

func greeting(home *workspace.Home) (lines []string) {
	if home.Project.Name != "" {
		lines = append(lines, "Started from "+home.Project.Name+"; --no-project skips it.")
	}
	for _, refusal := range home.LeftOut {
		lines = append(lines, "Left out: "+refusal+".")
	}
	if home.IsEmpty() {
		lines = append(lines, "No catalog is loaded. Start with -i DDL.sql, --snapshot FILE or --properties-file FILE, or type \\demo for an example.")
	}
	return lines
}

// historyFile returns "" if no history is to be kept.
func historyFile() string {
	if file, set := os.LookupEnv("SQLPATH_HISTORY"); set {
		return file
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".sqlpath_history")
}
