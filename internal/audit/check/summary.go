package check

import (
	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/resolve"
)

// Summary is what a check came to.
type Summary struct {
	audit.Coverage
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notices  int `json:"notices,omitempty"`
	// Codes counts what was reported, by code or condition.
	Codes map[string]int `json:"codes,omitempty"`
	// Unset counts the uses of each ${variable} that has no value.
	Unset map[string]int `json:"unset_variables,omitempty"`
	// Silenced counts findings that a flag or a comment ignores.
	Silenced  int `json:"silenced,omitempty"`
	Baselined int `json:"baselined,omitempty"`
	// Fixed counts the baseline's findings that the checked files no longer have.
	Fixed int `json:"fixed,omitempty"`
}

// Clean reports whether there were no findings. Notices are not findings.
func (s *Summary) Clean() bool { return s.Errors+s.Warnings == 0 }

// maxUnset is how many unset variables a summary keeps.
const maxUnset = 1000

func (s *Summary) count(findings []Finding) {
	for _, f := range findings {
		switch f.Severity {
		case diag.Error:
			s.Errors++
		case diag.Warning:
			s.Warnings++
		default:
			s.Notices++
		}
		s.Codes[f.Code]++
		hasRoom := s.Unset[f.subject] > 0 || len(s.Unset) < maxUnset
		if f.Code == resolve.UnsetVariable && hasRoom {
			s.Unset[f.subject]++
		}
	}
}
