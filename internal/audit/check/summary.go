package check

import (
	"strconv"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/report"
)

// Summary is the last record of a check.
type Summary struct {
	Type string `json:"type"`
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

func (s *Summary) countFindings(findings []finding) {
	for i := range findings {
		switch findings[i].Severity {
		case report.Error:
			s.Errors++
		case report.Warning:
			s.Warnings++
		default:
			s.Notices++
		}
		s.countCode(findings[i].Code, 1)
		if findings[i].Code == unsetVariable {
			s.countUnset(findings[i].subject, 1)
		}
	}
}

// How many unset variables a summary keeps, and shows to a person.
const (
	maxUnset   = 1000
	unsetShown = 20
)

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
	for _, name := range audit.Commonest(other.Unset) {
		s.countUnset(name, other.Unset[name])
	}
}

func (s *Summary) print(p *report.Printer) {
	style, found := report.Green, "no findings"
	if !s.Clean() {
		style, found = report.Red, report.Count(s.Errors, "error")+", "+report.Count(s.Warnings, "warning")
	}
	var aside string
	if s.Baselined > 0 {
		aside += "; " + strconv.Itoa(s.Baselined) + " in the baseline"
	}
	if s.Silenced > 0 {
		aside += "; " + strconv.Itoa(s.Silenced) + " silenced"
	}
	p.Line("Checked ", s.Extent(), ": ", p.Paint(style, found), aside, ".")
	if s.Fixed > 0 {
		p.Line("Fixed since the baseline: ", report.Count(s.Fixed, "finding"), "; --write-baseline drops what is fixed.")
	}
	if len(s.Unset) > 0 {
		p.Line(p.Paint(report.Yellow, "Unset variables:"), " ", p.Paint(report.Plain, audit.Some(audit.Commonest(s.Unset), unsetShown)),
			" ", p.Paint(report.Dim, "["+unsetVariable+"]"))
	}
	s.Print(p)
}
