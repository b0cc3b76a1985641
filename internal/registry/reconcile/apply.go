package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// Options adjust [Apply].
type Options struct {
	Consent
	// DryRun looks at the engine, and changes neither it nor the registry.
	DryRun bool
	// NewCluster accepts another cluster than last time, and forgets the old one.
	NewCluster bool
	// Disowned names the catalogs that the user says are someone else's.
	Disowned []string
	// Report is told of each step as it ends.
	Report func(Step)
}

// Step is one action on one catalog.
type Step struct {
	Action     Action   `json:"action"`
	Name       string   `json:"name"`
	Outcome    Outcome  `json:"outcome"`
	Statements []string `json:"statements,omitempty"`
	Error      string   `json:"error,omitempty"`
}

// Outcome is how a step ended.
type Outcome string

// The outcomes.
const (
	Planned Outcome = "planned" // in a dry run
	Done    Outcome = "done"
	Refused Outcome = "failed"
	Waiting Outcome = "waiting" // an old name stays until the new one is confirmed
	Unknown Outcome = "unknown" // a server was lost; the next apply finds out
)

const (
	// maxBatches bounds how often a phase saves the ledger. A save costs as much as
	// the registry is large, so their number must not grow with it.
	maxBatches = 8
	// grace is how long a step may go on after an interrupt, so that a catalog it dropped comes back.
	grace = 30 * time.Second
)

// Apply makes the engine's managed catalogs match the entries, and returns the
// state that it leaves. It goes on after a refusal, and stops if a server is
// lost. It may be killed at any point: it writes a claim before each CREATE,
// and the next Apply settles the claim by the version that the engine shows.
func Apply(ctx context.Context, store registry.Store, engine Engine, o Options) (*registry.State, error) {
	for _, name := range o.Disowned {
		if o.owns(name) {
			return nil, fmt.Errorf("--confirm and --disown both name %q: pass only one", name)
		}
	}
	if o.DryRun {
		store = registry.DryRun(store)
	}
	r := &run{engine: engine, Options: o}
	err := store.Exclusively(ctx, func(held registry.Store) error {
		r.store = held
		if err := r.begin(ctx); err != nil {
			return err
		}
		// What removes a renamed catalog comes last, so that the engine is never left with neither name.
		for _, phase := range []func(Status) bool{dropsTrial, createsCatalog} {
			if err := r.takeSteps(ctx, r.plan(phase)); err != nil {
				return err
			}
		}
		if err := r.replaceRenamed(ctx); err != nil {
			return err
		}
		return r.takeSteps(ctx, r.plan(dropsCatalog))
	})
	return r.state, err
}

func dropsTrial(s Status) bool { return s.Action == Drop && registry.IsTrialName(s.Name) }
func createsCatalog(s Status) bool {
	return s.Action == Create || s.Action == Update && s.RenamedTo == ""
}
func replacesRenamed(s Status) bool { return s.Action == Update && s.RenamedTo != "" }
func dropsCatalog(s Status) bool    { return s.Action == Drop && !registry.IsTrialName(s.Name) }

type run struct {
	Options
	store  registry.Store
	engine Engine
	// state has the entries as of the last save, and the ledger as of now.
	state *registry.State
}

// task is a step that is yet to be taken.
type task struct {
	Status
	entry registry.Entry
	// waits says that the catalog's new name is not confirmed.
	waits bool
}

func (r *run) begin(ctx context.Context) (err error) {
	r.state, err = Recall(ctx, r.store)
	if err != nil {
		return err
	}
	asked := knownNames(r.state)
	look, err := r.engine.Observe(ctx, asked)
	if err != nil {
		return err
	}
	if err := checkCluster(r.state.Ledger, look); err != nil {
		if !r.NewCluster {
			return err
		}
		r.state.Ledger = registry.Ledger{}
	}
	if err := cmp.Or(checkKnown("--confirm", r.Owned, asked, look), checkKnown("--disown", r.Disowned, asked, look)); err != nil {
		return err
	}
	r.state.Ledger.Observed = look
	for _, name := range asked {
		isLeftBehind := r.NewCluster && factsOf(r.state, name).isElsewhere()
		if isLeftBehind || slices.Contains(r.Disowned, name) {
			r.state.Ledger.Bind(name, registry.Binding{})
		}
		settle(r.state, name, r.Consent)
	}
	return r.save(ctx, nil)
}

// checkKnown refuses a mistyped name, which would leave the catalog that was meant to its fate.
func checkKnown(flag string, names, inRegistry []string, look *registry.Observation) error {
	for _, name := range names {
		if _, inEngine := look.Catalogs[name]; !inEngine && !slices.Contains(inRegistry, name) {
			return fmt.Errorf("%s %q: neither the registry nor Trino has a catalog of this name", flag, name)
		}
	}
	return nil
}

// save stores the ledger, with a claim on each catalog that is about to be created, and takes
// in what others have written. It does so even after a cancellation, since the engine may have acted.
func (r *run) save(ctx context.Context, ahead []registry.Entry) error {
	return r.store.Write(context.WithoutCancel(ctx), func(stored *registry.State) (registry.Change, error) {
		if stored.LedgerError != nil {
			return registry.Change{}, stored.LedgerError
		}
		ledger, saved := r.state.Ledger, r.state.Ledger
		saved.Bindings = maps.Clone(ledger.Bindings)
		for _, e := range ahead {
			b := saved.Bindings[e.Name]
			b.Next = r.claimFor(e)
			saved.Bind(e.Name, b)
		}
		copyIntents(ledger, stored)
		copyIntents(saved, stored)
		*r.state = *stored
		r.state.Ledger = ledger
		return registry.Change{Ledger: &saved}, nil
	})
}

// copyIntents takes what drop and rename have noted, which they may do while apply runs.
func copyIntents(to registry.Ledger, stored *registry.State) {
	for name, b := range to.Bindings {
		b.GivenUp, b.RenamedTo = false, nil
		f := factsOf(stored, name)
		isStillTheOldOne := f.Claim != nil && b.Claim.Has(f.Claim.Version)
		switch {
		case !f.wanted():
			b.GivenUp, b.RenamedTo = f.GivenUp, f.RenamedTo
		case isStillTheOldOne && f.displacedTo(stored) != "":
			b.RenamedTo = f.RenamedTo
		}
		to.Bindings[name] = b
	}
}

func (r *run) plan(phase func(Status) bool) []task {
	var tasks []task
	for _, s := range Statuses(r.state, r.Consent) {
		if phase(s) {
			entry := r.state.Entries[s.Name]
			entry.Name = s.Name
			tasks = append(tasks, task{s, entry, r.mustWait(s)})
		}
	}
	return tasks
}

func (r *run) takeSteps(ctx context.Context, tasks []task) error {
	if len(tasks) == 0 {
		return nil
	}
	var lost error
	batchSize := (len(tasks) + maxBatches - 1) / maxBatches
	for batch := range slices.Chunk(tasks, batchSize) {
		lost = r.takeBatch(ctx, batch)
		if lost != nil {
			break
		}
	}
	return cmp.Or(lost, r.save(ctx, nil))
}

func (r *run) takeBatch(ctx context.Context, batch []task) error {
	var ahead []registry.Entry
	for _, t := range batch {
		if t.Action == Update {
			ahead = append(ahead, trialOf(t.entry))
		}
		if t.Action != Drop {
			ahead = append(ahead, t.entry)
		}
	}
	if !r.DryRun {
		if err := r.save(ctx, ahead); err != nil {
			return err
		}
	}
	for _, t := range batch {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := r.takeStep(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) takeStep(ctx context.Context, t task) (lost error) {
	step := Step{Action: t.Action, Name: t.Name, Outcome: Planned, Statements: r.engine.Statements(t.Action, t.entry)}
	switch {
	case t.waits:
		step.Outcome, step.Statements = Waiting, nil
	case !r.DryRun:
		lingering, release := withGrace(ctx)
		defer release()
		lost = step.end(r.take(lingering, t))
	}
	r.Report(step)
	return lost
}

// withGrace returns a context that ends a while after ctx does.
func withGrace(ctx context.Context) (lingering context.Context, release func()) {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return lingering, func() {
		stop()
		cancel()
	}
}

// end notes how a step ended, and returns an error that stops the run.
func (s *Step) end(err error) error {
	if err == nil {
		s.Outcome = Done
		return nil
	}
	s.Outcome, s.Error = Unknown, err.Error()
	if asStepError(err) != nil {
		s.Outcome = Refused
		return nil
	}
	return err
}
