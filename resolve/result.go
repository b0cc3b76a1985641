package resolve

import (
	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/secret"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Error is a fault in the SQL itself; see [sqlerr.Error].
type Error = sqlerr.Error

// Span is a stretch of the SQL text; see [sqlerr.Span].
type Span = sqlerr.Span

// CatalogError says that a catalog could not be asked. The name that was being
// looked up has no answer: it is never handed to the next entry of the path.
type CatalogError struct {
	_       struct{}
	Catalog string
	Err     error
}

// Error names the catalog and the cause.
func (e *CatalogError) Error() string { return "catalog " + e.Catalog + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *CatalogError) Unwrap() error { return e.Err }

// Result is what sqlpath made of one statement.
type Result struct {
	_ struct{}
	// SQL is the statement as given, with its secrets masked. Show and store this,
	// not the original. Spans are about the original; see [Result.Around].
	SQL string
	// Columns names the output of a query, or of a statement with Rows.
	// It is nil if they cannot be known.
	Columns []string
	// Rows are given only where metadata answers the statement. A nil cell is NULL.
	Rows [][]*string
	// Bindings are in the order of the text. Those reached through a view or
	// function follow the reference that first reached it.
	Bindings []Binding
	// Errors starts with the one that Spark would raise.
	Errors   []*Error
	Warnings []Warning
	// Defined lists the stored objects that the statement creates or alters.
	Defined []Definition
	// PathEntries lists, for a statement that sets the path or the default
	// path, the entries that it asks for.
	PathEntries []PathEntry

	shown secret.Masked
}

// Around cuts SQL at a span of the original statement, whose offsets differ after
// a secret. A span that reaches into a secret takes in its whole mask.
func (r *Result) Around(span Span) (before, within, after string) {
	at := r.shown.Span(ast.Span{Start: span.Start, End: span.End})
	start := min(max(at.Start, 0), len(r.SQL))
	end := min(max(at.End, start), len(r.SQL))
	return r.SQL[:start], r.SQL[start:end], r.SQL[end:]
}

// PathEntry is one entry of a path, with keywords expanded.
type PathEntry struct {
	_    struct{}
	Name path.Name
	Span Span
}

// Definition is a stored object and the catalog that holds it.
type Definition struct {
	_       struct{}
	Catalog string
	Object  *catalog.Object
}

// Warning is something doubtful that does not fail the statement.
type Warning struct {
	_ struct{}
	// Code is stable, such as "unset-variable".
	Code    string
	Message string
	Span    Span
}

// Binding says what one name means.
type Binding struct {
	_      struct{}
	Kind   Kind
	Role   Role
	Status Status
	// Ref is the reference as written.
	Ref string
	// Span places Ref, or for a binding with Via the outermost reference.
	Span Span
	// Target is the full name, backticked only where needed. It is empty for a
	// name that was not found, and for a column that no table or view gives.
	Target string
	// Object is the metadata of a stored or temporary target.
	Object *catalog.Object
	// Via lists the views and SQL functions, outermost first, through whose
	// bodies the name was first reached.
	Via []string
	// Unchecked says why Status is [Unchecked].
	Unchecked Reason
	// Search tells how the name was looked up. It needs [Trace], and is nil for
	// columns, CTEs and parameters.
	Search *Search
}

// Search is the record of one lookup.
type Search struct {
	_ struct{}
	// Name is the reference after substitution and IDENTIFIER().
	Name path.Name
	// Candidates are the full names that the reference could mean, in order.
	Candidates []Candidate
	// Rule says in a sentence what decided.
	Rule string
	// ByPath says that the path chose the candidates, as for a name of one part in a query.
	ByPath bool
	// Frozen says that the path was the frozen one of the last object in Via.
	Frozen bool
	// Fixed is empty if a full name can be written in place of Ref, and
	// otherwise says why not.
	Fixed string
}

// Candidate is one full name that a reference could mean.
type Candidate struct {
	_       struct{}
	Name    string
	Outcome Outcome
	// Current says that the candidate comes from the current schema, not from
	// an entry that names it.
	Current bool
}

// Kind is what sort of thing a name stands for.
type Kind string

// The kinds of bindings. A relation that was not found is a Table.
const (
	Function      Kind = "function"
	TableFunction Kind = "table_function"
	Procedure     Kind = "procedure"
	Table         Kind = "table"
	View          Kind = "view"
	CTE           Kind = "cte"
	File          Kind = "file"
	Variable      Kind = "variable"  // a session variable
	Parameter     Kind = "parameter" // also a script's local
	Column        Kind = "column"
)

// Role is what a statement does with a name.
type Role string

// The roles of bindings.
const (
	Read   Role = "read"
	Write  Role = "write"
	Create Role = "create"
	Drop   Role = "drop"
)

// Status says whether a name was resolved.
type Status string

// The statuses of bindings.
const (
	Bound     Status = "bound"
	Failed    Status = "failed"
	Unchecked Status = "unchecked"
)

// Reason says why a name is unchecked.
type Reason string

// The reasons for leaving a name unchecked. More may be added.
const (
	UnknownSchema  Reason = "unknown-schema"  // nothing tells what its schema holds
	UnknownCatalog Reason = "unknown-catalog" // its catalog is undeclared, or cannot be opened
	NotCreated     Reason = "not-created"     // its schema is known only from reviewed files, and none creates it
	UnknownColumns Reason = "unknown-columns" // a relation whose columns are unknown could hold it
	DynamicName    Reason = "dynamic-name"    // it is computed, or holds an unset variable or parameter
	OutsideSQL     Reason = "outside-sql"     // code that is not SQL makes it, or may
)

// Outcome is what became of a candidate.
type Outcome string

// The outcomes of candidates.
const (
	Won      Outcome = "won"      // it exists, and ended the search
	Missing  Outcome = "missing"  // it does not exist
	Shadowed Outcome = "shadowed" // it exists, but an earlier candidate ended the search
	Skipped  Outcome = "skipped"  // its entry cannot hold this kind of object
	Unknown  Outcome = "unknown"  // whether it exists cannot be known
)
