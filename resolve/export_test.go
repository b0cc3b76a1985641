package resolve

import (
	"context"

	"sqlpath.example/sqlpath.git/resolve/internal/exec"
)

// ExecWithoutReuse is a traced [Session.Exec] that never hands the statement's memory on.
func (s *Session) ExecWithoutReuse(ctx context.Context, sql string) *Result {
	prepared := exec.Prepare(ctx, s.state.Load(), sql, exec.Options{})
	outcome := exec.Run(ctx, s.state.Load(), &prepared, s.runOptions([]ResolveOption{Trace()}, true))
	s.state.Store(outcome.State)
	res, _ := newResult(sql, prepared.Text, outcome)
	res.Kind = kindOf(prepared.Statement())
	return res
}
