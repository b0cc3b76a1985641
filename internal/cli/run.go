package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/report"
	"sqlpath.example/sqlpath.git/internal/shell"
	"sqlpath.example/sqlpath.git/internal/source/plainsql"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/internal/workspace/project"
	"sqlpath.example/sqlpath.git/resolve"
)

type runFlags struct {
	scripts []script
	detail  report.Detail
	lineage bool
	project projectFlags
}

// script is the argument of one -e.
type script struct {
	sql string
	// after counts the files that come before it on the command line.
	after int
}

func (f *runFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.FuncP("execute", "e", "run this `SQL`; repeatable", func(sql string) error {
		f.scripts = append(f.scripts, script{sql, flags.NArg()})
		return nil
	})
	flags.BoolVar(&f.detail.Explain, "explain", false, "show every candidate for each name, and the rule that decided")
	flags.BoolVarP(&f.detail.All, "all", "a", false, "in text, also show builtins and columns")
	flags.BoolVar(&f.lineage, "lineage", false, "show the stored columns that each output or written column is made of")
	completeWith(cmd, "execute")
	f.project.register(cmd, "start from this project `file`; only the shell looks for the nearest "+project.FileName)
}

func (a *app) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run [FILE...]",
		Short: "Run statements in one session, and show what each name means",
		Long: `Run binds statements in order, in one session, and goes on after errors. DDL, USE
and SET take effect in the session; no catalog is written and no query is run.

A file may be SQL, a notebook, Python or a .jsonl query log. Files and -e run in
the order given. With neither, or with -, standard input is read. That and -e may
hold the shell's commands, such as \d orders; \help lists them.

With --registry, CREATE, ALTER and DROP CATALOG are saved there. If there is no
such registry, the run exits 2 unless a CREATE CATALOG makes it.`,
		Example: `  sqlpath run -i warehouse.sql report.sql
  sqlpath run -i warehouse.sql --explain -e 'SELECT tax(total) FROM orders'
  sqlpath run --properties-file spark-defaults.conf --format json history.jsonl
  echo 'SELECT current_path()' | sqlpath run`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if len(files)+len(flags.scripts) == 0 && report.IsTerminal(a.stdin) {
				return usagef("nothing to run: name a file, use -e, or pipe SQL in")
			}
			return a.run(cmd.Context(), flags, files)
		},
	}
	flags.register(cmd)
	return cmd
}

func (a *app) run(ctx context.Context, flags runFlags, files []string) error {
	if err := errors.Join(a.checkFormat(report.Text, report.JSON), checkFiles(files)); err != nil {
		return err
	}
	if len(files)+len(flags.scripts) == 0 {
		files = []string{workspace.StdinName}
	}
	flags.project.none = flags.project.none || flags.project.file == ""
	home, err := workspace.OpenHome(ctx, &a.starter, flags.project.over(workspace.Options{Settings: a.settings}))
	if err != nil {
		return err
	}
	output := a.output()
	runner := &shell.Shell{Session: home.NewSession(), Home: home, Stdin: a.stdin, Out: &report.Run{Output: output, Detail: flags.detail}}
	if flags.lineage {
		runner.Options = []resolve.ResolveOption{resolve.Lineage()}
	}
	err = runInputs(ctx, runner, files, flags.scripts)
	if err == nil || errors.Is(err, shell.ErrQuit) {
		err = requireRegistry(ctx, a.settings) // a run that did not create it has only read it
	}
	if errors.Is(err, registry.ErrMissing) {
		err = fmt.Errorf("%w, and no CREATE CATALOG made the registry; check --registry", err)
	}
	err = errors.Join(err, output.Close())
	switch {
	case err != nil:
		return err
	case runner.Unanswered > 0:
		return fmt.Errorf("%s could not be answered", phrase.Count(runner.Unanswered, "statement"))
	case runner.Failed > 0:
		return errFindings
	}
	return nil
}

// checkFiles finds a mistyped name before any work is done.
func checkFiles(files []string) error {
	for _, name := range files {
		if name == workspace.StdinName {
			continue
		}
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		if info.IsDir() {
			return usagef("%s is a folder; run takes files in order, and check takes folders", name)
		}
	}
	return nil
}

func runInputs(ctx context.Context, runner *shell.Shell, files []string, scripts []script) error {
	done := 0
	for i, script := range scripts {
		if err := runner.Files(ctx, files[done:script.after]...); err != nil {
			return err
		}
		done = script.after
		name := "-e"
		if len(scripts) > 1 {
			name += strconv.Itoa(i + 1)
		}
		if err := runner.Script(ctx, plainsql.Script(name, script.sql)); err != nil {
			return err
		}
	}
	return runner.Files(ctx, files[done:]...)
}
