package registry

import "time"

// Ledger is what is known of the Trino server that a registry drives. It is
// kept apart from the entries, which say only what is desired.
type Ledger struct {
	// Bindings are by the catalog's name in Trino. One may outlive its entry.
	Bindings map[string]Binding `json:"bindings,omitempty"`
	// Observed is the last look at the server, or nil.
	Observed *Observation `json:"observed,omitempty"`
}

// Binding is the effective state of one catalog.
type Binding struct {
	// Claim is nil unless sqlpath made the catalog, or tried to.
	Claim *Claim `json:"claim,omitempty"`
	// RenamedTo lists the names that the entry has had since. The catalog is
	// dropped only once the last of them that exists is confirmed.
	RenamedTo []string `json:"renamed_to,omitempty"`
	// Failure is the last thing that Trino refused.
	Failure *Failure `json:"failure,omitempty"`
}

// Claim records a CREATE CATALOG. It is written before the statement is sent.
type Claim struct {
	Stage     Stage  `json:"stage"`
	Connector string `json:"connector"`
	// Version is that of the entry which was sent.
	Version string `json:"version"`
	// Aliases are the other versions that Trino may report for the same catalog.
	Aliases []string `json:"aliases,omitempty"`
}

// Stage is how far a CREATE CATALOG is known to have come.
type Stage string

// The stages, in order.
const (
	Sent      Stage = "sent"      // it may or may not have run
	Accepted  Stage = "accepted"  // Trino answered that it ran
	Confirmed Stage = "confirmed" // Trino has since shown the catalog
)

// Failure is Trino's refusal of a statement.
type Failure struct {
	// Version is the entry's at the time, or empty if there was no entry.
	// A failure says nothing about another version.
	Version string `json:"version,omitempty"`
	Message string `json:"message"`
}

// Observation is one look at a server.
type Observation struct {
	At time.Time `json:"at"`
	// Environment is the server's node.environment, which tells clusters apart.
	Environment string              `json:"environment"`
	Catalogs    map[string]Sighting `json:"catalogs"`
}

// Sighting is one catalog as the server shows it.
type Sighting struct {
	Connector string `json:"connector"`
	// Version is empty if it was not asked for, or the server would not tell.
	Version string `json:"version,omitempty"`
	// Failed says that the server lists the catalog but could not load it.
	Failed bool `json:"failed,omitempty"`
}

// Bind sets a binding, or forgets it if it says nothing.
func (l *Ledger) Bind(name string, b Binding) {
	if b.Claim == nil && b.Failure == nil {
		delete(l.Bindings, name)
		return
	}
	if l.Bindings == nil {
		l.Bindings = map[string]Binding{}
	}
	l.Bindings[name] = b
}
