package binder

import (
	"context"
	"errors"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// Options adjust [Apply].
type Options struct {
	// DryRun looks at the engine, and changes neither it nor the registry.
	DryRun bool
	// NewCluster accepts another cluster than last time, and forgets the old one.
	NewCluster bool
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

// Apply makes the engine's managed catalogs match the entries, and returns the
// state that it leaves. It goes on after a refusal, and stops if a server is
// lost. It may be killed at any point: it writes a claim before each CREATE,
// and the next Apply settles the claim by the version that the engine shows.
func Apply(ctx context.Context, store registry.Store, engine Binder, o Options) (*registry.State, error) {
	if o.DryRun {
		store = registry.DryRun(store)
	}
	r := &run{engine: engine, Options: o}
	err := store.Exclusively(ctx, func(held registry.Store) error {
		r.store = held
		if err := r.begin(ctx); err != nil {
			return err
		}
		// Drops come last, so that a rename never leaves the engine with neither name.
		for _, drops := range []bool{false, true} {
			if err := r.takeSteps(ctx, drops); err != nil {
				return err
			}
		}
		return nil
	})
	return r.state, err
}

type run struct {
	Options
	store  registry.Store
	engine Binder
	// state is as of the last write.
	state *registry.State
}

func (r *run) begin(ctx context.Context) error {
	state, err := Recall(ctx, r.store)
	if err != nil {
		return err
	}
	asked := knownNames(state)
	look, err := r.engine.Observe(ctx, asked)
	if err != nil {
		return err
	}
	return r.record(ctx, func(state *registry.State) error {
		if err := checkCluster(state.Ledger, look); err != nil {
			if !r.NewCluster {
				return err
			}
			state.Ledger = registry.Ledger{}
		}
		state.Ledger.Observed = look
		for _, name := range asked {
			settle(state, name)
		}
		return nil
	})
}

// record changes the ledger. It does so even after a cancellation, since the
// engine may have acted.
func (r *run) record(ctx context.Context, change func(*registry.State) error) error {
	return r.store.Write(context.WithoutCancel(ctx), func(state *registry.State) (registry.Change, error) {
		if state.LedgerError != nil {
			return registry.Change{}, state.LedgerError
		}
		r.state = state
		return registry.Change{Ledger: &state.Ledger}, change(state)
	})
}

func (r *run) takeSteps(ctx context.Context, drops bool) error {
	planned := r.state
	for _, s := range Statuses(planned) {
		if s.Action == "" || (s.Action == Drop) != drops {
			continue
		}
		entry := planned.Entries[s.Name]
		entry.Name = s.Name
		step := Step{Action: s.Action, Name: s.Name, Outcome: Planned, Statements: r.engine.Statements(s.Action, entry)}
		var lost error
		switch {
		case s.RenamedTo != "" && !r.isReady(s.RenamedTo):
			step.Outcome, step.Statements = Waiting, nil
		case !r.DryRun:
			lost = step.end(r.take(ctx, s, entry))
		}
		r.Report(step)
		if lost != nil {
			return lost
		}
	}
	return nil
}

// end notes how a step ended, and returns an error that stops the run.
func (s *Step) end(err error) error {
	if err == nil {
		s.Outcome = Done
		return nil
	}
	s.Outcome, s.Error = Unknown, err.Error()
	if _, refused := errors.AsType[*Refusal](err); refused {
		s.Outcome = Refused
		return nil
	}
	return err
}

// isReady reports whether the engine has confirmed an entry, or in a dry run would.
func (r *run) isReady(name string) bool {
	s := statusOf(r.state, name)
	return s.Status == Synced || r.DryRun && s.Action != ""
}
