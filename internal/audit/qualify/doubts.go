package qualify

import (
	"fmt"

	"sqlpath.example/sqlpath.git/internal/audit"
	"sqlpath.example/sqlpath.git/internal/diag"
	"sqlpath.example/sqlpath.git/internal/workspace"
)

// leaveDoubts reports what was not understood of the two sides. A doubt of the change can only
// leave a name unpinned. One of an init file could pin it to the wrong object, so nothing is written.
func leaveDoubts(doubts []diag.Diagnostic, options Options, summary *Summary, sink audit.Sink[*Outcome]) error {
	if len(doubts) == 0 {
		return nil
	}
	outcome := &Outcome{}
	for _, d := range doubts {
		if d.Code == workspace.UnreadInit && options.Write {
			return fmt.Errorf("refusing to rewrite, since an init file was not read whole: %s: %s", d.Where(), d.Message)
		}
		outcome.Left = append(outcome.Left, Left{Place: d.Place, Reason: d.Message})
	}
	summary.Left += len(doubts)
	yield, deliver := sink()
	yield(outcome)
	return deliver(0)
}
