package bind

import (
	"cmp"
	"slices"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
	"sqlpath.example/sqlpath.git/internal/sql/ast"
	"sqlpath.example/sqlpath.git/path"
	"sqlpath.example/sqlpath.git/resolve/internal/cond"
	"sqlpath.example/sqlpath.git/resolve/internal/lookup"
	"sqlpath.example/sqlpath.git/sqlerr"
)

// Phase is when Spark would come upon an error, which decides the one that it raises (rule E1).
type Phase uint8

// The phases, in Spark's order.
const (
	Parsing     Phase = iota
	Prechecking       // functions, before anything is resolved (rule F7)
	Loading           // a relation or a command's target fails in a way other than not existing
	Expanding         // a table function is missing
	Resolving         // an expression fails although its input has resolved
	Targeting         // the target of a write is missing
	Checking          // what is left unresolved, from the bottom of the plan up
	Running           // a command, whose names have resolved
)

// resolvingUnless returns the phase of an error that Spark raises only where
// the input has resolved. Otherwise the input's own error comes first.
func resolvingUnless(inputFailed bool) Phase {
	if inputFailed {
		return Checking
	}
	return Resolving
}

// Diagnostics is what was found wrong or doubtful in some text.
type Diagnostics struct {
	Warnings []Warning
	// MayBeStale says that an error could come from a cached schema that is out of date.
	MayBeStale bool

	findings []finding
	// step counts the statements of a script, whose order comes before that of phases.
	step int
}

// finding is an error, and its place in the order in which Spark would meet them.
type finding struct {
	err   *sqlerr.Error
	site  site
	step  int
	phase Phase
	order int
	// explain completes err. It is costly, so it runs only for errors that are returned.
	explain func()
}

func compareFindings(a, b finding) int {
	return cmp.Or(cmp.Compare(a.step, b.step), cmp.Compare(a.phase, b.phase), cmp.Compare(a.order, b.order))
}

// A statement with more errors than these is better served by brevity.
const (
	maxErrors    = 100
	maxExplained = 20
)

// Errors returns what was found wrong, starting with what Spark would raise.
func (d *Diagnostics) Errors() []*sqlerr.Error {
	d.sort()
	var errs []*sqlerr.Error
	for _, f := range d.findings {
		repeats := func(e *sqlerr.Error) bool { return e.Span == f.err.Span && e.Message == f.err.Message }
		if len(errs) == maxErrors {
			break
		}
		if slices.ContainsFunc(errs, repeats) {
			continue
		}
		if f.explain != nil && len(errs) < maxExplained {
			f.explain()
		}
		errs = append(errs, f.err)
	}
	return errs
}

func (d *Diagnostics) sort() { slices.SortStableFunc(d.findings, compareFindings) }

// Mark is a moment in the reporting of errors. The zero Mark is the start.
type Mark int

// Mark returns the present moment.
func (d *Diagnostics) Mark() Mark { return Mark(len(d.findings)) }

// FailedSince reports whether there is an error after a mark.
func (d *Diagnostics) FailedSince(m Mark) bool { return d.Mark() > m }

// FirstSince returns the error that Spark would raise of those after a mark, or nil.
func (d *Diagnostics) FirstSince(m Mark) *sqlerr.Error {
	if !d.FailedSince(m) {
		return nil
	}
	return slices.MinFunc(d.findings[m:], compareFindings).err
}

// Retract takes back the errors after a mark, and returns them.
func (b Binder) Retract(m Mark) (errs []*sqlerr.Error) {
	for _, f := range b.findings[m:] {
		errs = append(errs, f.err)
	}
	b.findings = b.findings[:m]
	if errs != nil {
		b.frame.work.bodies, b.frame.work.listed = nil, nil // A body gives its errors only as it is bound.
	}
	return errs
}

// adopt takes in the sorted diagnostics of a body, which it leaves as they are.
// Spark meets all of a body's errors in one phase of the text around it.
func (d *Diagnostics) adopt(body *Diagnostics, when Phase) {
	for _, f := range body.findings {
		d.findings = append(d.findings, finding{err: f.err, site: f.site, step: d.step, phase: when, explain: f.explain})
	}
	d.Warnings = append(d.Warnings, body.Warnings...)
	d.MayBeStale = d.MayBeStale || body.MayBeStale
}

// Report adds an error that Spark raises in the given phase. The finding is valid until the next one.
func (b Binder) Report(when Phase, at ast.Span, err *sqlerr.Error) *finding {
	where := site{b.frame.anchor, at.Start}
	at = b.frame.place(at)
	err.Span = sqlerr.Span{Start: at.Start, End: at.End}
	if via := b.frame.via; len(via) > 0 {
		err.Message += " (in the body of " + via[len(via)-1].String() + ")"
	}
	b.findings = append(b.findings, finding{err: err, site: where, step: b.step, phase: b.delayed(when)})
	return &b.findings[len(b.findings)-1]
}

// delayed returns when Spark comes upon an error here, given when it would in a statement's outermost query.
func (c context) delayed(when Phase) Phase {
	if when == Parsing || when > Resolving {
		return when
	}
	return max(when, c.notBefore)
}

// Warn adds something doubtful.
func (b Binder) Warn(code string, at ast.Span, message string) {
	b.Warnings = append(b.Warnings, Warning{Code: code, Message: message, Span: b.frame.place(at)})
}

// maxListed bounds the names that an error lists.
const maxListed = 1000

// quoteAll lists names as Spark does in the parameters of an error.
func quoteAll[T any](items []T, name func(T) string) string {
	quoted := make([]string, min(len(items), maxListed))
	for i := range quoted {
		quoted[i] = quote(name(items[i]))
	}
	return strings.Join(quoted, ", ")
}

func quote(name string) string { return path.Name{name}.Quoted() }

func columnName(c column) string { return c.name }

func fieldName(c catalog.Column) string { return c.Name }

func itself(name string) string { return name }

// QuoteColumns lists columns as Spark does in the parameters of an error.
func QuoteColumns(columns []catalog.Column) string { return quoteAll(columns, fieldName) }

// hint has an error about a missing object say what else the name could have meant.
func (b Binder) hint(f *finding, p *lookup.Policy, name path.Name) {
	if b.frame.work.Cursor != "" { // Nobody reads the errors of what is still being typed.
		return
	}
	err, env := f.err, b.Env()
	switch err.Condition {
	case cond.UnresolvedRoutine.Name, cond.UnresolvedTableFunction.Name, cond.RelationNotFound.Name, cond.UnresolvedVariable.Name:
		if err.Hint == "" {
			f.explain = func() { err.Hint = env.Hint(p, name) }
		}
	case cond.NoFunctions.Name, cond.NoTableFunctions.Name:
		if len(name) == 1 {
			err.Hint = "put that catalog's entry after every entry that holds functions, system.builtin included"
		}
	}
}
