package check

import (
	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/phrase"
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

func (s *Summary) countFindings(findings []Finding) {
	for i := range findings {
		switch findings[i].Severity {
		case diag.Error:
			s.Errors++
		case diag.Warning:
			s.Warnings++
		default:
			s.Notices++
		}
		s.countCode(findings[i].Code, 1)
		if findings[i].Code == resolve.UnsetVariable {
			s.countUnset(findings[i].subject, 1)
		}
	}
}

// maxUnset is how many unset variables a summary keeps.
const maxUnset = 1000

func (s *Summary) countUnset(name string, n int) {
	if s.Unset == nil {
		s.Unset = map[string]int{}
	}
	if s.Unset[name] > 0 || len(s.Unset) < maxUnset {
		s.Unset[name] += n
	}
}

func (s *Summary) countCode(code string, n int) {
	if s.Codes == nil {
		s.Codes = map[string]int{}
	}
	s.Codes[code] += n
}

func (s *Summary) add(other *Summary) {
	s.Add(&other.Coverage)
	s.Errors += other.Errors
	s.Warnings += other.Warnings
	s.Notices += other.Notices
	s.Silenced += other.Silenced
	s.Baselined += other.Baselined
	s.Fixed += other.Fixed
	for code, n := range other.Codes {
		s.countCode(code, n)
	}
	for _, name := range phrase.Commonest(other.Unset) {
		s.countUnset(name, other.Unset[name])
	}
}
