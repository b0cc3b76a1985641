// Package poll ends long work when its context does. It unwinds by a panic, so
// that no step of the work needs a way to fail, and no half-done result is left to use.
package poll

import "context"

// Stopped is what the work panics with. Whoever gave it the context must recover that.
type Stopped struct{ Err error }

// Poller counts the steps of some work. One without a context never stops it.
type Poller struct {
	Context context.Context
	steps   uint
}

// Step counts a short step, and now and then calls Check.
func (p *Poller) Step() {
	const stepsPerCheck = 64
	p.steps++
	if p.steps%stepsPerCheck == 0 {
		p.Check()
	}
}

// Check stops the work if its context has ended.
func (p *Poller) Check() {
	if p.Context != nil && p.Context.Err() != nil {
		panic(Stopped{p.Context.Err()})
	}
}
