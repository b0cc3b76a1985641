package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sqlpath.example/sqlpath.git/internal/phrase"
	"sqlpath.example/sqlpath.git/internal/workspace"
	"sqlpath.example/sqlpath.git/resolve"
)

// maxPast bounds the memory of a shell that is fed without end.
const maxPast = 10_000

// past holds the latest steps, oldest first, and counts those that it has let go.
type past struct {
	steps     []step
	forgotten int
}

// step is a statement that was run, or a command that changed the session.
type step struct {
	// statement has no Result, and is nil for a command.
	statement *workspace.Statement
	// shown is how it starts, without secrets.
	shown   string
	before  *resolve.Session
	effects resolve.Effects
	// isRepeatable says that it has names, and is of a kind that a user runs again.
	isRepeatable bool
}

const maxShown = 80

// unrepeatable has the kinds of statements that are done with once they have run, and use no name by the path.
var unrepeatable = []resolve.StatementKind{
	resolve.Use, resolve.CreateCatalog, resolve.CreateSchema, resolve.DropCatalog, resolve.DropSchema,
	resolve.DropTable, resolve.DropView, resolve.DropFunction, resolve.DropProcedure, resolve.DropVariable, resolve.Alter,
}

func (p *past) add(s *workspace.Statement, before *resolve.Session) {
	isLogged := s.Item == nil
	if isLogged && !s.Result.Effects.ChangesSession {
		p.forgotten++ // A log is streamed, and may be of any length.
		return
	}
	kept := *s
	kept.Result = nil
	isRepeatable := len(s.Result.Bindings) > 0 && !slices.Contains(unrepeatable, s.Result.Kind)
	p.push(step{&kept, phrase.OneLine(s.Result.SQL, maxShown), before, s.Result.Effects, isRepeatable})
}

func (p *past) push(s step) {
	if len(p.steps) == maxPast {
		p.steps, p.forgotten = p.steps[1:], p.forgotten+1
	}
	p.steps = append(p.steps, s)
}

func (p *past) lastStatement() (step, bool) {
	if len(p.steps) == 0 {
		return step{}, false
	}
	last := p.steps[len(p.steps)-1]
	return last, last.statement != nil
}

// undo takes back the last change, which nothing after it can have built on.
func (c *call) undo(context.Context) error {
	for i, last := range slices.Backward(c.past.steps) {
		switch {
		case last.effects.Saved:
			return fmt.Errorf("%s was saved to the registry, so it cannot be taken back; reverse it with another statement", last.shown)
		case last.effects.ChangesSession:
			c.Session.Restore(last.before)
			c.past.steps = slices.Delete(c.past.steps, i, i+1)
			c.say("took back " + last.shown)
			return nil
		}
	}
	return errors.New("there is nothing to take back")
}
