package workspace

import (
	"fmt"

	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/workspace/project"
)

// UnmatchedPattern is the code for a pattern of the project file that matches nothing.
const UnmatchedPattern = "unmatched-pattern"

// UnmatchedPatterns tells of each such pattern. One that takes files may hide some, if it
// is misspelt. One that excludes them is only idle.
func (w *Workspace) UnmatchedPatterns() (taking, excluding []diag.Diagnostic) {
	takers, excluders := w.Project.Patterns()
	if len(takers)+len(excluders) == 0 {
		return nil, nil
	}
	all, err := walk(w.Project.Folder(), func(name string) bool {
		excluders = w.Project.Unmatched(excluders, name)
		return w.Project.Excludes(name)
	})
	if err != nil {
		message := "the patterns could not be tried: " + err.Error()
		return []diag.Diagnostic{{Severity: diag.Notice, Code: UnmatchedPattern, Place: diag.Place{File: w.Project.Name}, Message: message}}, nil
	}
	for _, found := range all {
		takers = w.Project.Unmatched(takers, found.name)
	}
	return w.unmatched(takers), w.unmatched(excluders)
}

func (w *Workspace) unmatched(patterns []project.Pattern) (notices []diag.Diagnostic) {
	for _, pattern := range patterns {
		notices = append(notices, diag.Diagnostic{
			Severity: diag.Notice, Code: UnmatchedPattern, Place: diag.Place{File: w.Project.Name},
			Message: fmt.Sprintf("the pattern %q in %s matches nothing", pattern.Glob, pattern.Key),
		})
	}
	return notices
}
