package cli

import (
	"context"
	"os"
	"path/filepath"

	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/repl"
	"sqlpath.example/sqlpath.git/resolve"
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
	start, err := a.starter.Start(ctx, a.settings, resolve.Replay)
	if err != nil {
		return err
	}
	return repl.Run(ctx, start.Session, repl.Options{HistoryFile: historyFile(), Explain: flags.detail.Explain, All: flags.detail.All})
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
