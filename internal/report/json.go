package report

import (
	"encoding/json"
	"io"

	"sqlpath.example/sqlpath.git/resolve"
)

// NewEncoder returns an encoder that writes one record a line.
func NewEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// StatementRecord is the JSON form of a statement. Embed it to add fields.
type StatementRecord struct {
	Type string `json:"type"`
	File string `json:"file,omitempty"`
	Position
	SQL      string          `json:"sql"`
	Columns  []string        `json:"columns,omitempty"`
	Rows     [][]*string     `json:"rows,omitzero"`
	Bindings []BindingRecord `json:"bindings,omitempty"`
	Errors   []ErrorRecord   `json:"errors,omitempty"`
	Warnings []WarningRecord `json:"warnings,omitempty"`
}

// BindingRecord is the JSON form of a binding.
type BindingRecord struct {
	Kind   resolve.Kind   `json:"kind"`
	Role   resolve.Role   `json:"role,omitempty"`
	Status resolve.Status `json:"status,omitempty"`
	Ref    string         `json:"ref"`
	Position
	Target     string            `json:"target,omitempty"`
	Via        []string          `json:"via,omitempty"`
	Reason     resolve.Reason    `json:"reason,omitempty"`
	Candidates []CandidateRecord `json:"candidates,omitempty"`
	Rule       string            `json:"rule,omitempty"`
	Frozen     bool              `json:"frozen,omitempty"`
}

// CandidateRecord is the JSON form of a candidate.
type CandidateRecord struct {
	Name    string          `json:"name"`
	Outcome resolve.Outcome `json:"outcome"`
}

// ErrorRecord is the JSON form of an error.
type ErrorRecord struct {
	Condition string            `json:"condition"`
	SQLState  string            `json:"sqlstate,omitempty"`
	Params    map[string]string `json:"params,omitempty"`
	Message   string            `json:"message"`
	Hint      string            `json:"hint,omitempty"`
	Position
}

// WarningRecord is the JSON form of a warning.
type WarningRecord struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	Position
}

// Record returns the JSON form of the statement. With explain, each binding
// that was traced carries its candidates.
func (s *Statement) Record(explain bool) StatementRecord {
	result := s.Result
	record := StatementRecord{
		Type: "statement", File: s.File, Position: s.Locate(0),
		SQL: result.SQL, Columns: result.Columns, Rows: result.Rows,
		Bindings: make([]BindingRecord, len(result.Bindings)),
	}
	for i := range result.Bindings {
		record.Bindings[i] = s.bindingRecord(&result.Bindings[i], explain)
	}
	for _, e := range result.Errors {
		record.Errors = append(record.Errors, ErrorRecord{
			Condition: e.Condition, SQLState: e.SQLState, Params: e.Params,
			Message: e.Message, Hint: e.Hint, Position: s.Locate(e.Span.Start),
		})
	}
	for _, w := range result.Warnings {
		record.Warnings = append(record.Warnings, WarningRecord{Code: w.Code, Message: w.Message, Position: s.Locate(w.Span.Start)})
	}
	return record
}

func (s *Statement) bindingRecord(b *resolve.Binding, explain bool) BindingRecord {
	record := BindingRecord{
		Kind: b.Kind, Role: b.Role, Status: b.Status, Ref: b.Ref, Position: s.Locate(b.Span.Start),
		Target: b.Target, Via: b.Via, Reason: b.Unchecked,
	}
	if !explain || b.Search == nil {
		return record
	}
	record.Rule, record.Frozen = b.Search.Rule, b.Search.Frozen
	record.Candidates = make([]CandidateRecord, len(b.Search.Candidates))
	for i, c := range b.Search.Candidates {
		record.Candidates[i] = CandidateRecord{Name: c.Name, Outcome: c.Outcome}
	}
	return record
}

// DiagnosticRecord is the JSON form of a diagnostic that belongs to no
// statement, such as a damaged line of a log. Its type is the severity.
type DiagnosticRecord struct {
	Type Severity `json:"type"`
	File string   `json:"file,omitempty"`
	WarningRecord
}

// Record returns the JSON form of the diagnostic.
func (d Diagnostic) Record() DiagnosticRecord {
	return DiagnosticRecord{Type: d.Severity, File: d.File,
		WarningRecord: WarningRecord{Code: d.Code, Message: d.Message, Hint: d.Hint, Position: d.Position}}
}
