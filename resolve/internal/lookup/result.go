package lookup

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/dialect"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/state"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Status is how a lookup, or one step of it, ended.
type Status uint8

// The statuses.
const (
	Missing Status = iota
	Found
	Unknown // it cannot be known
	Failed  // Result.Err says why; if that is nil, a catalog could not be asked
	skipped // the entry cannot hold it
)

// Reason says why something cannot be known; see resolve.Reason.
type Reason string

// The reasons.
const (
	UnknownSchema  Reason = "unknown-schema"
	UnknownCatalog Reason = "unknown-catalog"
	NotCreated     Reason = "not-created"
	UnknownColumns Reason = "unknown-columns"
	DynamicName    Reason = "dynamic-name"
	OutsideSQL     Reason = "outside-sql"
)

// Result is what a name means.
type Result struct {
	Status Status
	Reason Reason
	// Err has no span yet.
	Err *sqlerr.Error
	// Target is the full name of what was found.
	Target string
	// Object is set for a stored object, with Store, and for a temporary one, with Temp.
	Object   *catalog.Object
	Store    *state.Store
	Temp     *state.Temp
	Builtin  *dialect.Builtin
	Variable *state.Variable
	// TempKey identifies Temp or Variable.
	TempKey state.TempKey
	// Search is nil unless the Env traces.
	Search *Search
}

// Search records a walk; see resolve.Search.
type Search struct {
	Name           path.Name
	Candidates     []Candidate
	Rule           string
	ByPath, Frozen bool
}

// Candidate is one step of a walk; see resolve.Candidate.
type Candidate struct {
	Name    string
	Outcome Outcome
	Current bool
}

// Outcome is what became of a candidate; see resolve.Outcome.
type Outcome string

func outcomeOf(status Status, afterEnd bool) Outcome {
	switch {
	case status == Found && afterEnd:
		return "shadowed"
	case status == Found:
		return "won"
	case status == Missing:
		return "missing"
	case status == Unknown:
		return "unknown"
	}
	return "skipped"
}

// IsScalar reports whether a function that was found can stand in an expression.
func (r *Result) IsScalar() bool {
	if r.Builtin != nil {
		return r.Builtin.Scalar
	}
	return r.Object.Kind == catalog.Function
}

// IsTableFunction reports whether a function that was found can stand in FROM.
// One that is not written in SQL may be a generator, unless it says what it takes.
func (r *Result) IsTableFunction() bool {
	if r.Builtin != nil {
		return r.Builtin.Table
	}
	return r.Object.Kind == catalog.TableFunction || r.Object.Body == nil && r.Object.Signature == nil
}

// FullName returns the name of a stored object with its catalog, and the name
// of a temporary one as errors print it.
func (r *Result) FullName() path.Name {
	if r.Store != nil {
		return r.Store.FullName(r.Object.Name)
	}
	return r.Object.Name
}

func (r *Result) fail(err *sqlerr.Error) {
	r.Status, r.Err = Failed, err
}
