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
	s.Print(p)
}
