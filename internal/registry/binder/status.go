package binder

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
	// RenamedTo is the entry that must be confirmed before this name is dropped.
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

// Drift is how the engine has departed from what it confirmed.
type Drift string

// The kinds of drift.
const (
	Missing  Drift = "missing"
	Replaced Drift = "replaced"
	Unloaded Drift = "unloaded"
)

// Action is what apply does to a catalog.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update" // drop, then create: Trino cannot change a catalog in place
	Drop   Action = "drop"
)

// NeedsAttention reports an error or drift, as opposed to work not yet applied.
func (s Status) NeedsAttention() bool { return s.Error != "" || s.Drift != "" }

// Statuses derives the status of every catalog, sorted by name.
func Statuses(state *registry.State) []Status {
	names := knownNames(state)
	if look := state.Ledger.Observed; look != nil {
		names = slices.AppendSeq(names, maps.Keys(look.Catalogs))
	}
	slices.Sort(names)
	var all []Status
	for _, name := range slices.Compact(names) {
		if s := statusOf(state, name); s.Provenance != "" {
			all = append(all, s)
		}
	}
	return all
}

// facts are the three states of one name.
type facts struct {
	entry    registry.Entry
	hasEntry bool
	registry.Binding
	seen    registry.Sighting
	present bool
}

func factsOf(state *registry.State, name string) facts {
	f := facts{Binding: state.Ledger.Bindings[name]}
	f.entry, f.hasEntry = state.Entries[name]
	if look := state.Ledger.Observed; look != nil {
		f.seen, f.present = look.Catalogs[name]
	}
	return f
}

func (f facts) wanted() bool  { return f.hasEntry && f.entry.Connector != registry.LocalConnector }
func (f facts) ours() bool    { return f.present && owns(f.Claim, f.seen) }
func (f facts) foreign() bool { return f.present && !f.ours() }

// effective returns the version that the engine has confirmed, if any.
func (f facts) effective() string {
	if f.ours() || f.Claim != nil && f.Claim.Stage == registry.Confirmed {
		return f.Claim.Version
	}
	return ""
}

// statusOf has no provenance if there is nothing to say about the name.
func statusOf(state *registry.State, name string) Status {
	f := factsOf(state, name)
	s := Status{Name: name, Provenance: Managed, Effective: f.effective(), Observed: f.seen.Version, Present: f.present}
	if f.wanted() {
		s.Connector, s.Desired = f.entry.Connector, f.entry.Version()
	}
	switch {
	case state.Corrupt[name] != nil:
		s.fail("the entry is corrupt, and is skipped: " + state.Corrupt[name].Error())
	case !f.wanted() && f.Claim != nil && !f.foreign():
		s.leaving(f, successor(state, f.Binding))
	case !f.wanted() && f.hasEntry:
		s.Provenance, s.Connector = Local, f.entry.Connector
	case f.foreign() && (f.hasEntry || !registry.IsReserved(name)):
		s.adopt(f)
	case f.wanted():
		s.staying(f)
	default:
		return Status{}
	}
	s.Status = s.summary()
	return s
}

func (s *Status) fail(message string) { s.Lifecycle, s.Error = Broken, message }

// successor returns the entry that a catalog was renamed to, if it still exists.
func successor(state *registry.State, b registry.Binding) string {
	for _, name := range slices.Backward(b.RenamedTo) {
		if state.Has(name) {
			return name
		}
	}
	return ""
}

func (s *Status) leaving(f facts, successor string) {
	s.Connector, s.Lifecycle, s.Action, s.RenamedTo = f.Claim.Connector, Deprovisioning, Drop, successor
	if successor != "" {
		s.Lifecycle = Updating
	}
	if f.Failure != nil && f.Failure.Version == "" {
		s.Error = f.Failure.Message
	}
}

func (s *Status) adopt(f facts) {
	s.Provenance, s.Connector = Adopted, f.seen.Connector
	if s.Effective != "" {
		s.Effective, s.Drift = "", Replaced
	}
	if f.wanted() && !hasVersion(newClaim(f.entry), f.seen.Version) {
		s.fail("Trino has another catalog of this name, which sqlpath did not make and leaves alone: " +
			"rename the entry, or drop that catalog in Trino")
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
	case s.Lifecycle == Updating:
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
