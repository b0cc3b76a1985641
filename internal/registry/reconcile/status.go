package reconcile

import (
	"maps"
	"slices"

	"sqlpath.example/sqlpath.git/internal/registry"
)

// Status is derived from the three states of a catalog, and never stored.
type Status struct {
	Name       string     `json:"name"`
	Connector  string     `json:"connector,omitempty"`
	Provenance Provenance `json:"provenance"`
	Status     Summary    `json:"status"`
	Lifecycle  Lifecycle  `json:"lifecycle,omitempty"`
	Drift      Drift      `json:"drift,omitempty"`
	// Desired is the entry's version, Effective the one that the engine last
	// confirmed, and Observed the one that it showed at the last look.
	Desired   string `json:"desired,omitempty"`
	Effective string `json:"effective,omitempty"`
	Observed  string `json:"observed,omitempty"`
	// Present says whether the last look found a catalog of this name.
	Present bool `json:"present"`
	// RenamedTo is the entry that must be confirmed before this catalog is dropped or replaced.
	RenamedTo string `json:"renamed_to,omitempty"`
	// Action is what the next apply will try.
	Action Action `json:"action,omitempty"`
	Error  string `json:"error,omitempty"`
}

// Provenance says whose a catalog is.
type Provenance string

// The provenances.
const (
	Managed Provenance = "managed"
	Adopted Provenance = "adopted" // someone else made it in the engine
	Local   Provenance = "local"   // an entry that is not meant for the engine
)

// Summary is a catalog's status in a word.
type Summary string

// The summaries.
const (
	Synced   Summary = "synced"
	Pending  Summary = "pending"
	Disabled Summary = "disabled"
	Failed   Summary = "error"
)

// Lifecycle is where a managed catalog stands between its entry and the engine.
type Lifecycle string

// The lifecycles. A catalog that is fully dropped has no status.
const (
	Provisioning   Lifecycle = "provisioning"
	Active         Lifecycle = "active"
	Updating       Lifecycle = "updating"
	Deprovisioning Lifecycle = "deprovisioning"
	Broken         Lifecycle = "error"
)

// Drift is how the engine or the entry has departed from what was confirmed.
type Drift string

// The kinds of drift.
const (
	Missing  Drift = "missing"
	Replaced Drift = "replaced"
	Unloaded Drift = "unloaded"
	Vanished Drift = "vanished" // the entry is gone, and no one gave the catalog up
)

// Action is what apply does to a catalog.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update" // try, drop and create: Trino cannot change a catalog in place
	Drop   Action = "drop"
)

// Consent is what the user allows one apply, beyond what the registry shows to be safe.
type Consent struct {
	// Prune gives up the catalogs whose entries have vanished.
	Prune bool
	// Owned names the catalogs that the user says are this registry's. Only the engine confirms.
	Owned []string
}

func (c Consent) owns(name string) bool { return slices.Contains(c.Owned, name) }

// Statuses derives the status of every catalog, sorted by name.
func Statuses(state *registry.State, consent Consent) []Status {
	names := knownNames(state)
	if look := state.Ledger.Observed; look != nil {
		names = slices.AppendSeq(names, maps.Keys(look.Catalogs))
	}
	slices.Sort(names)
	var all []Status
	for _, name := range slices.Compact(names) {
		if s := statusOf(state, name, consent); s.Provenance != "" {
			all = append(all, s)
		}
	}
	return all
}

// statusOf has no provenance if there is nothing to say about the name.
func statusOf(state *registry.State, name string, consent Consent) Status {
	f := factsOf(state, name)
	s := Status{Name: name, Provenance: Managed, Effective: f.effective(), Observed: f.seen.Version, Present: f.present}
	if f.wanted() {
		s.Connector, s.Desired = f.entry.Connector, f.entry.Version()
	}
	switch {
	case state.Corrupt[name] != nil:
		s.fail("the entry is corrupt, and is skipped: " + state.Corrupt[name].Error())
	case !f.wanted() && f.ours():
		s.leaving(f, state.Successor(f.Binding), consent)
	case !f.wanted() && f.hasEntry:
		s.Provenance, s.Connector = Local, f.entry.Connector
	case f.foreign() && (f.hasEntry || !registry.IsReserved(name)):
		s.adopt(f)
	case f.wanted():
		s.staying(f)
		if s.Action == Update {
			s.RenamedTo = f.displacedTo(state)
		}
	default:
		return Status{}
	}
	wouldDrop := s.Action == Update || s.Action == Drop
	if wouldDrop && f.doubt() != "" && !consent.owns(name) {
		s.Action = ""
		s.fail("the catalog in Trino is left as it is, since it may be someone else's: " + f.doubt() +
			"; if it is this registry's, apply with --confirm " + name)
	}
	s.Status = s.summary()
	return s
}

func (s *Status) fail(message string) { s.Lifecycle, s.Error = Broken, message }

func (s *Status) leaving(f facts, successor string, consent Consent) {
	s.Connector = f.seen.Connector
	if successor == "" && !f.GivenUp && !f.isTrial && !consent.Prune {
		s.Lifecycle, s.Drift = Active, Vanished
		return
	}
	s.Lifecycle, s.Action, s.RenamedTo = Deprovisioning, Drop, successor
	if successor != "" {
		s.Lifecycle = Updating
	}
	if f.Failure != nil && f.Failure.Version == "" {
		s.Error = f.Failure.Message
	}
}

func (s *Status) adopt(f facts) {
	s.Provenance, s.Connector = Adopted, f.seen.Connector
	if s.Effective != "" && (f.wanted() || !f.isElsewhere()) {
		s.Drift = Replaced
	}
	s.Effective = ""
	if f.wanted() && !f.showsEntry() {
		s.fail("Trino has another catalog of this name, which sqlpath did not make and leaves alone: " +
			"rename the entry, or drop that catalog in Trino, which also deletes its file if the registry is Trino's own folder")
	}
}

func (s *Status) staying(f facts) {
	switch s.Effective {
	case "":
		s.Lifecycle = Provisioning
	case s.Desired:
		s.Lifecycle = Active
	default:
		s.Lifecycle = Updating
	}
	switch {
	case !f.present && s.Effective != "":
		s.Action, s.Drift = Create, Missing
	case !f.present:
		s.Action = Create
	case f.seen.Failed:
		s.Action, s.Drift = Update, Unloaded
	case s.Lifecycle != Active:
		s.Action = Update
	}
	if err := f.entry.CheckSendable(); err != nil {
		s.Action = ""
		s.fail(err.Error())
	} else if s.Action != "" && f.Failure != nil && f.Failure.Version == s.Desired {
		s.fail(f.Failure.Message)
	} else if s.Lifecycle == Active && f.entry.Fault != "" {
		s.Error = "Trino's registry plugin could not load it: " + f.entry.Scrub(f.entry.Fault)
	}
}

// summary takes the first rule that matches.
func (s *Status) summary() Summary {
	switch {
	case s.Lifecycle == Broken:
		return Failed
	case s.Lifecycle == Deprovisioning:
		return Disabled
	case s.Lifecycle == Provisioning || s.Lifecycle == Updating:
		return Pending
	case s.Provenance != Managed:
		return Synced
	case s.Error != "":
		return Failed
	case s.Drift == "":
		return Synced
	}
	return Pending
}
