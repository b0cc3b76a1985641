package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"sqlpath.example/sqlpath.git/internal/registry"
	"sqlpath.example/sqlpath.git/internal/registry/reconcile"
	"sqlpath.example/sqlpath.git/internal/remote/props"
	"sqlpath.example/sqlpath.git/internal/remote/trinoclient"
)

type trinoFlags struct {
	url, user, caFile string
	timeout           time.Duration
}

func (f *trinoFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.url, "trino", "", "the `URL` of Trino's coordinator")
	cmd.Flags().StringVar(&f.user, "trino-user", "", "the `user` in Trino; over https, $TRINO_PASSWORD or $TRINO_TOKEN is sent too")
	cmd.Flags().StringVar(&f.caFile, "trino-ca-file", "", "a PEM `file` of the private CA to trust")
	cmd.Flags().DurationVar(&f.timeout, "trino-timeout", 30*time.Second, "how long one statement may take")
}

func (a *app) openTrino(f trinoFlags) (reconcile.Engine, error) {
	p := props.Properties{"user": f.user, props.CAFileKey: f.caFile, props.TimeoutKey: f.timeout.String()}
	if strings.HasPrefix(f.url, "https://") {
		p["password"], p["token"] = os.Getenv("TRINO_PASSWORD"), os.Getenv("TRINO_TOKEN")
	}
	if p["password"] != "" && f.user == "" {
		return nil, usagef("$TRINO_PASSWORD needs --trino-user")
	}
	client, err := trinoclient.New(f.url, p)
	if err != nil && !strings.Contains(f.url, "://") { // Without a scheme, a password would not be masked.
		return nil, usagef("--trino takes a URL, such as http://trino:8080")
	}
	if err != nil {
		return nil, usagef("--trino: %w", err)
	}
	a.onExit(client.Close)
	return reconcile.Trino{Client: client}, nil
}

func (a *app) statusCommand() *cobra.Command {
	var trino trinoFlags
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Compare the registry with Trino, and report drift",
		Long: `Show each catalog's status. With --trino it looks at the server now; without,
it goes by the last look. It sends no DDL.

In a folder, it warns of each running catalog whose file Trino would not load at
a restart, and prints the command that restores the running definition.

Exit status: 0 synced or only pending, 1 errors or drift, 2 could not run.`,
		Example: `  sqlpath catalog status --registry catalogs --trino http://trino:8080
  sqlpath catalog status --registry postgres://me@db/registry --format json`,
		Args: catalogNames(0, false),
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := a.openRegistry(cmd.Context(), dryRun, false)
			if err != nil {
				return err
			}
			return a.showStatus(cmd, store, trino)
		},
	}
	trino.register(cmd)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "do not save this look at Trino in the registry")
	return cmd
}

func (a *app) showStatus(cmd *cobra.Command, store registry.Store, trino trinoFlags) error {
	state, err := reconcile.Recall(cmd.Context(), store)
	if err != nil {
		return err
	}
	var lost error
	if trino.url != "" {
		engine, err := a.openTrino(trino)
		if err != nil {
			return err
		}
		lost = reconcile.Refresh(cmd.Context(), store, engine, state, printer(a.stderr).Warning)
	}
	review := reconcile.ReviewOf(store, state, reconcile.Consent{}, trino.url != "" && lost == nil)
	if err := cmp.Or(a.output().Statuses(review), lost); err != nil || !review.NeedsAttention() {
		return err
	}
	return errFindings
}

func (a *app) applyCommand() *cobra.Command {
	var trino trinoFlags
	var options reconcile.Options
	cmd := &cobra.Command{
		Use:   "apply --trino URL",
		Short: "Make Trino's catalogs match the registry",
		Long: `Create, update, rename and drop catalogs in Trino until they match the registry.
An update is tried under another name first, so one that Trino refuses leaves
the catalog running. An apply that was interrupted is finished by the next one.

A refused entry stays as you wrote it. If the registry is Trino's own folder,
Trino restarts without that catalog: mend the entry first, or run the command
that apply prints to restore the running definition.

A catalog is dropped or updated only if Trino shows that sqlpath made it.
Otherwise it is left running until you pass --confirm NAME or --disown NAME.
A name in both, or one that neither the registry nor Trino has, is refused.

"catalog drop" and "catalog rename" give a catalog up, and apply drops it. One
whose entry has merely vanished is drift, and runs until you pass --prune.

Exit status: 0 in step, 1 some catalog is not, 2 could not run.`,
		Example: `  sqlpath catalog apply --registry catalogs --trino http://trino:8080 --dry-run
  sqlpath catalog apply --registry catalogs --trino http://trino:8080`,
		Args: catalogNames(0, false),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.apply(cmd, trino, options) },
	}
	trino.register(cmd)
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show the statements, and change nothing")
	cmd.Flags().BoolVar(&options.NewCluster, "new-cluster", false, "accept another cluster than last time, and forget the old one")
	cmd.Flags().BoolVar(&options.Prune, "prune", false, "also drop the catalogs whose entries have vanished")
	cmd.Flags().StringArrayVar(&options.Owned, "confirm", nil, "say that the catalog of this `name` in Trino is this registry's; repeatable")
	cmd.Flags().StringArrayVar(&options.Disowned, "disown", nil, "say that the catalog of this `name` in Trino is someone else's; repeatable")
	return cmd
}

func (a *app) apply(cmd *cobra.Command, trino trinoFlags, options reconcile.Options) error {
	store, err := a.openRegistry(cmd.Context(), false, false)
	if err != nil {
		return err
	}
	if trino.url == "" {
		return usagef("--trino is required")
	}
	engine, err := a.openTrino(trino)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	out := a.output()
	var steps []reconcile.Step
	options.Report = func(step reconcile.Step) {
		steps = append(steps, step)
		out.Step(step)
	}
	state, err := reconcile.Apply(ctx, store, engine, options)
	switch {
	case errors.Is(err, reconcile.ErrOtherCluster):
		return fmt.Errorf("%w; pass --new-cluster to move to it", err)
	case err != nil && len(steps) > 0:
		return fmt.Errorf("%w\napply again to finish", err)
	case err != nil:
		return err
	}
	review := reconcile.ReviewOf(store, state, options.Consent, true)
	if err := out.Applied(review, steps, options.DryRun); err != nil || review.IsInStep(steps, options.DryRun) {
		return err
	}
	return errFindings
}
